known:
  - reason: The recurrent kernels require hidden_size, which the specification makes optional.
    example: "An RNN with R of shape [1, 4, 4] and no hidden_size is rejected; its hidden size is 4."
    kind: fault
    versions: ["1.32.0"]
    op: [RNN, GRU, LSTM]
    case: hidden_size_left_out
    symptom: rejected
    witness:
      op: RNN
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1]}
        W: {shape: [1, 1, 1], values: [1]}
        R: {shape: [1, 1, 1], values: [1]}
      backward: false

  - reason: The activation ThresholdedRelu has a default alpha of 0, not the operator's 1.
    example: "An RNN with ThresholdedRelu, X = 0.5, W = 1 and R = 0 gives 0.5; the right value is 0."
    kind: fault
    versions: ["1.32.0"]
    op: [RNN, GRU, LSTM]
    case: default_alpha_and_beta
    params: {f: ThresholdedRelu}
    direction: forward
    symptom: [wrong, imprecise]
    max_error: 14
    max_share: 0.95
    witness:
      op: RNN
      attrs: {hidden_size: 1, activations: [ThresholdedRelu]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [0.5]}
        W: {shape: [1, 1, 1], values: [1]}
        R: {shape: [1, 1, 1], values: [0]}
      backward: false
    gives: 0.5

  - reason: GRU and LSTM clamp their gates' inputs in a way that turns NaN into a number.
    example: "An LSTM with X = NaN gives Y = 0.76159; the right value is NaN."
    kind: fault
    versions: ["1.32.0"]
    case: nan_and_infinity
    symptom: non-finite
    max_share: 0.8
    checks:
      - {op: [GRU, LSTM], params: {value: nan}}
      - {op: LSTMCell}
    witness:
      op: LSTM
      attrs: {hidden_size: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [.nan]}
        W: {shape: [1, 4, 1], values: [1]}
        R: {shape: [1, 4, 1], values: [1]}
        B: {shape: [1, 8], values: [1]}
      backward: false
    gives: [0.76159418, 1]
