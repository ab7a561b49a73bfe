known:
  - reason: The recurrent kernels require hidden_size, which the specification makes optional.
    example: "An RNN with R of shape [1, 4, 4] and no hidden_size is rejected; its hidden size is 4."
    versions: ["1.32.0"]
    status: fail
    op: [RNN, GRU, LSTM]
    case: hidden_size_left_out

  - reason: The activation ThresholdedRelu has a default alpha of 0, not the operator's 1.
    example: "An RNN with ThresholdedRelu, X = 0.5, W = 1 and R = 0 gives 0.5; the right value is 0."
    versions: ["1.32.0"]
    status: fail
    op: [RNN, GRU, LSTM]
    case: default_alpha_and_beta
    params: {f: ThresholdedRelu}
    direction: forward

  - reason: LSTM clips the gates' inputs but not the cell state, which is the input of the third activation.
    example: "With clip 1, zero weights and initial_c = 4, Y is tanh(2)/2 = 0.482; the right value is tanh(1)/2 = 0.381."
    versions: ["1.32.0"]
    status: fail
    op: LSTM
    case: clip_of_the_cell_state
    direction: forward

  - reason: GRU and LSTM clamp their gates' inputs in a way that turns NaN into a number.
    example: "An LSTM with X = NaN gives Y = 0.76159; the right value is NaN."
    versions: ["1.32.0"]
    status: fail
    case: nan_and_infinity
    checks:
      - {op: [GRU, LSTM], params: {value: nan}}
      - {op: LSTMCell}
