test_training_dropout: 'Out of scope: "If `training_mode` is true then the output Y will be a random dropout".'
test_training_dropout_default: 'Out of scope: "If `training_mode` is true then the output Y will be a random dropout".'
test_training_dropout_default_mask: 'Out of scope: "If `training_mode` is true then the output Y will be a random dropout".'
test_training_dropout_mask: 'Out of scope: "If `training_mode` is true then the output Y will be a random dropout".'
