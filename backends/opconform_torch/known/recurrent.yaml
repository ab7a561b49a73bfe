known:
  - reason: torch.lstm hands float32 to oneDNN without checking the input's size; only nn.LSTM checks it.
    example: "An input with 2 features and weights for 5 give a result; the right answer is an error."
    versions: ["2.13.0"]
    status: fail
    depends_on_processor: true
    op: LSTM
    case: input_size_does_not_fit
