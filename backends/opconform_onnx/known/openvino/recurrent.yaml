format: 1
known:
  - reason: A constant that two products read, one of them transposed, is read in one layout by both, as in gradient
      graphs with constant weights.
    example: float32 MatMul+Gemm with transB 1, on x = [1, 1] of shape [1, 2], w = [1, 2, 3, 4] of shape [2, 2],
      gives 4 in turned; the right value is 3.
    kind: fault
    ordinary: true
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Conv+Resize, case: conv_resize, direction: backward, symptom: wrong, max_error: 8.2}
      - {op: MatMul+Gemm, case: one_constant_in_two_products, symptom: wrong, max_error: 6.1}
      - {op: [Conv+Add, Conv+Mul], case: conv_result_also_used, direction: backward, symptom: wrong, max_error:
         13.0}
      - {op: Conv+Clip, case: conv_clip, direction: backward, symptom: wrong, max_error: 14.0}
      - {op: Conv+Add+Relu, case: residual_block, direction: backward, symptom: wrong, max_error: 8.7}
      - {op: [GRU, RNN], case: constant_weights, dtype: float32, direction: backward, symptom: wrong, max_error:
         5.6}
    witness: {dtypes: [float32], inputs: {x: {shape: [1, 2], values: [1]}, w: {shape: [2, 2], values: [1, 2, 3, 4],
       const: true}}, graph: [{op: MatMul, in: [x, w], out: [y]}, {op: Gemm, in: [x, w], out: [turned], attrs:
       {transB: 1}}], backward: false}
    gives: [4.0, 6.0]

  - reason: LSTM ignores input_forget.
    example: float32 LSTM with hidden_size 1, input_forget 1, on X = [1, 1] of shape [2, 1, 1], W = [1, 1, 1, 1] of
      shape [1, 4, 1], R = [1, 1, 1, 1] of shape [1, 4, 1], gives 1.144 in Y_c; the right value is 0.8134.
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: LSTM, case: coupled_gates, direction: forward, symptom: wrong, max_error: 1.8}
    witness:
      op: LSTM
      attrs: {hidden_size: 1, input_forget: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [2, 1, 1], values: [1.0]}
        W: {shape: [1, 4, 1], values: [1.0]}
        R: {shape: [1, 4, 1], values: [1.0]}
      outputs: [Y_c]
      backward: false
    gives: 1.144

  - reason: LSTM ignores its peephole weights.
    example: float32 LSTM with hidden_size 1, on X = [1] of shape [1, 1, 1], W = [1, 1, 1, 1] of shape [1, 4, 1], R =
      [1, 1, 1, 1] of shape [1, 4, 1], P = [1, 1, 1] of shape [1, 3], gives 0.3696 in Y; the right value is 0.4176.
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: LSTM, case: [nothing_cancels, nothing_cancels_or_saturates, peepholes, peepholes_with_the_rest],
         direction: forward, symptom: wrong, max_error: 2.7}
    witness: {op: LSTM, attrs: {hidden_size: 1}, inputs: {X: {shape: [1, 1, 1], values: [1]}, W: {shape: [1, 4, 1],
       values: [1]}, R: {shape: [1, 4, 1], values: [1]}, P: {shape: [1, 3], values: [1]}}, dtypes: [float32],
       backward: false}
    gives: 0.3696

  - reason: RNN, GRU and LSTM need the optional attribute hidden_size.
    example: float32 RNN, on X = [1] of shape [1, 1, 1], W = [1] of shape [1, 1, 1], R = [1] of shape [1, 1, 1],
      raises an error.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: [GRU, LSTM, RNN], case: hidden_size_left_out, dtype: float32, symptom: rejected}
    witness:
      op: RNN
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        W: {shape: [1, 1, 1], values: [1.0]}
        R: {shape: [1, 1, 1], values: [1.0]}
      outputs: [Y_h]
      backward: false

  - reason: RNN, GRU and LSTM fail on the activation HardSigmoid.
    example: float32 LSTM with hidden_size 1, on X = [0.2838155] of shape [1, 1, 1], W = [-0.1228097, -0.6071932,
      -0.3390107, -0.4814682] of shape [1, 4, 1], R = [0.04246042, 0.2361338, -0.1622451, 0.0823577] of shape [1, 4,
      1], raises an error.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: [GRU, LSTM, RNN], case: [activations, default_alpha_and_beta], dtype: float32, symptom: rejected}
    witness:
      op: LSTM
      attrs: {hidden_size: 1, activations: [Sigmoid, HardSigmoid, Tanh]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [0.2838154733181]}
        W: {shape: [1, 4, 1], values: [-0.12280970811843872, -0.6071932315826416, -0.33901065587997437, -0.48146817088127136]}
        R: {shape: [1, 4, 1], values: [0.042460422962903976, 0.23613376915454865, -0.16224506497383118, 0.08235769718885422]}
      outputs: [Y_c]
      backward: false
