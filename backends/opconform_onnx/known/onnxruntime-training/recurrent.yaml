format: 1
known:
  - reason: The recurrent operators' activations default to an alpha of 0, not to that of the operator of the same name.
    example: An RNN whose activation is ThresholdedRelu gives 0.5 for a sum of 0.5; the right value is 0.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: RNN, case: default_alpha_and_beta, dtype: float32, direction: forward, symptom: wrong, max_error: 1.5}
      - {op: GRU, case: default_alpha_and_beta, dtype: float32, direction: forward, symptom: wrong, max_error: 0.99,
         max_share: 0.95}
      - {op: LSTM, case: default_alpha_and_beta, dtype: float32, direction: forward, symptom: wrong, max_error: 2.7,
         max_share: 0.95}
    witness:
      op: RNN
      attrs: {hidden_size: 1, activations: [ThresholdedRelu]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        W: {shape: [1, 1, 1], values: [0.5]}
        R: {shape: [1, 1, 1], values: [1.0]}
      outputs: [Y_h]
      backward: false
    gives: 0.5

  - reason: RNN's activation Softplus overflows where exp(x) does.
    example: float32 RNN with hidden_size 1, activations ['Softplus'], on X = [200] of shape [1, 1, 1], W = [1] of shape
      [1, 1, 1], R = [1] of shape [1, 1, 1], gives inf in Y_h; the right value is 200.
    kind: fault
    versions: ["1.19.2"]
    op: RNN
    case: softplus_of_a_large_state
    dtype: float32
    direction: forward
    symptom: non-finite
    witness:
      op: RNN
      attrs: {hidden_size: 1, activations: [Softplus]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [200.0]}
        W: {shape: [1, 1, 1], values: [1.0]}
        R: {shape: [1, 1, 1], values: [1.0]}
      outputs: [Y_h]
      backward: false
    gives: .inf

  - reason: The recurrent kernels require hidden_size, which the specification makes optional.
    example: float32 RNN, on X = [1] of shape [1, 1, 1], W = [1] of shape [1, 1, 1], R = [1] of shape [1, 1, 1], raises
      an error.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: RNN, case: hidden_size_left_out, dtype: float32, direction: forward, symptom: rejected}
      - {op: LSTM, case: hidden_size_left_out, dtype: float32, direction: forward, symptom: rejected}
      - {op: GRU, case: hidden_size_left_out, dtype: float32, direction: forward, symptom: rejected}
    witness:
      op: RNN
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        W: {shape: [1, 1, 1], values: [1.0]}
        R: {shape: [1, 1, 1], values: [1.0]}
      outputs: [Y_h]
      backward: false
