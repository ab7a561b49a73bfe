format: 1
known:
  - reason: The recurrent operators ignore `activations` and `clip`.
    example: float32 RNN with clip 0.5, on X = [1] of shape [1, 1, 1], W = [1] of shape [1, 1, 1], R = [1] of shape [1,
      1, 1], gives 0.7615942 in Y_h; the right value is 0.4621172.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    checks:
      - {op: RNN, dtype: [float16, float32, float64], symptom: wrong, max_error: 78.0}
      - {op: RNNCell, case: [RNNCell, long_sums_of_one_sign, nan_and_infinity, past_a_vector_width], dtype:
         [float16, float32, float64], direction: forward, symptom: wrong, max_error: 1.5}
      - {op: GRU, case: [activations, activations_of_each_direction, clip, default_alpha_and_beta,
         long_sums_of_one_sign, nothing_cancels_or_saturates, saturated], dtype: [float16, float32], symptom:
         [wrong, imprecise], max_error: 120.0}
      - {op: LSTM, dtype: [float16, float32], direction: forward, symptom: [wrong, imprecise], max_error: 130.0}
    witness:
      op: RNN
      attrs: {clip: 0.5}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        W: {shape: [1, 1, 1], values: [1.0]}
        R: {shape: [1, 1, 1], values: [1.0]}
      outputs: [Y_h]
      backward: false
    gives: 0.76159

  - reason: With the direction `reverse`, GRU gives another step's state as its last.
    example: float32 GRU with direction reverse, on X = [1, 0] of shape [2, 1, 1], W = [1, 1, 1] of shape [1, 3, 1], R =
      [1, 1, 1] of shape [1, 3, 1], gives 0.1633225 in Y_h; the right value is 0.2048242.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: GRU, case: reverse, dtype: float32, direction: forward, symptom: wrong, max_error: 5.0}
    witness:
      op: GRU
      attrs: {direction: reverse}
      dtypes: [float32]
      inputs:
        X: {shape: [2, 1, 1], values: [1.0, 0.0]}
        W: {shape: [1, 3, 1], values: [1.0]}
        R: {shape: [1, 3, 1], values: [1.0]}
      outputs: [Y_h]
      backward: false
    gives: 0.16332

  - reason: LSTM ignores `input_forget`.
    example: float16 LSTM with hidden_size 5, input_forget 1, on X of shape [2, 3, 4], W of shape [1, 20, 4], R of shape
      [1, 20, 5], B of shape [1, 40], gives 0.9946 in Y; the right value is 0.7616.
    kind: fault
    versions: ["0.23.9"]
    op: LSTM
    case: coupled_gates
    dtype: [float16, float32]
    direction: forward
    symptom: wrong
    max_error: 1.8
    witness:
      opset: 22
      dtypes: [float16]
      inputs:
        X: {shape: [2, 3, 4], dtype: float16, values: [1]}
        W: {shape: [1, 20, 4], dtype: float16, values: [1]}
        R: {shape: [1, 20, 5], dtype: float16, values: [1]}
        B: {shape: [1, 40], dtype: float16, values: [1]}
        initial_h: {shape: [1, 3, 5], dtype: float16, values: [1]}
        initial_c: {shape: [1, 3, 5], dtype: float16, values: [1]}
      graph:
        - {op: LSTM, in: [X, W, R, B, "", initial_h, initial_c], out: [Y, Y_h, Y_c], attrs: {hidden_size: 5, input_forget: 1}}
      outputs: [Y, Y_h, Y_c]
      backward: false
    gives: [0.9946, 2.996]
