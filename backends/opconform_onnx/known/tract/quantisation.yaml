format: 1
known:
  - reason: Quantisation converts to an integer before it saturates, so a very large quotient wraps around.
    example: int8 QLinearConv, on x = [1] of shape [1, 1, 1], x_scale = 1, x_zero_point = 0, w = [1] of shape [1, 1, 1],
      gives 1 in y; the right value is 127.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: QLinearConv, case: saturation, dtype: [int8, uint8], direction: forward, symptom: wrong,
         max_error: 3.1, max_share: 0.92}
      - {op: QLinearMatMul, case: saturation, dtype: [int8, uint8], direction: forward, symptom: wrong,
         max_error: 3.1, max_share: 0.92}
      - {op: QuantizeLinear, case: past_int32, dtype: float32, direction: forward, symptom: wrong,
         max_error: 3.1, max_share: 0.7}
    witness:
      op: QLinearConv
      dtypes: [int8]
      inputs:
        x: {shape: [1, 1, 1], values: [1]}
        x_scale: {shape: [], values: [1.0]}
        x_zero_point: {shape: [], values: [0]}
        w: {shape: [1, 1, 1], values: [1]}
        w_scale: {shape: [], values: [1.0]}
        w_zero_point: {shape: [], values: [0]}
        y_scale: {shape: [], values: [0.0]}
        y_zero_point: {shape: [], values: [1]}
    gives: 1.0

  - reason: The matrix products mishandle an operand that is a vector.
    example: int8 MatMulInteger, on A = [1], B = [1] of shape [1, 1], gives Y the shape [1, 1]; the right one is [1].
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: MatMulInteger, case: shapes, dtype: [int8, uint8], direction: forward, symptom: shape}
      - {op: MatMul, case: ranks, dtype: [float16, float32, float64], symptom: rejected}
      - {op: MatMulInteger, case: shapes, dtype: [int8, uint8], direction: forward, symptom: rejected}
      - {file: patterns/shape.yaml, case: feeds_matmul, dtype: float32, direction: forward, symptom: rejected}
      - {op: MatMulInteger, case: shapes, dtype: [int8, uint8], direction: forward, symptom: rejected}
      - {op: QLinearMatMul, case: [batches, vector], dtype: [int8, uint8], direction: forward, symptom: rejected}
    witness:
      op: MatMulInteger
      dtypes: [int8]
      inputs:
        A: {values: [1]}
        B: {shape: [1, 1], values: [1]}

  - reason: Quantisation ignores `output_dtype`.
    example: int32 DequantizeLinear with output_dtype 10, on x = [1], x_scale = 1, gives y the dtype float32; the right
      one is float16.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: DequantizeLinear, case: output_dtype, dtype: [int32, int8, uint8], direction: forward,
         symptom: dtype}
      - {file: patterns/found.yaml, case: dequantise_to_another_dtype_then_transpose, dtype: uint8,
         direction: forward, symptom: dtype}
      - {op: QuantizeLinear, case: no_zero_point, dtype: float32, direction: forward, symptom: dtype}
    witness:
      op: DequantizeLinear
      attrs: {output_dtype: float16}
      opset: 23
      dtypes: [int32]
      inputs:
        x: {values: [1]}
        x_scale: {shape: [], values: [1.0]}
      backward: false

  - reason: The recurrent operators fail with the batch first, without an initial state for a batch, and in any type but
      float32.
    example: float32 LSTM, on X = [1.16405, 0.428214, 0.769076, 0.727222] of shape [2, 2, 1], W = [-0.12281, -0.607193,
      -0.339011, -0.481468] of shape [1, 4, 1], R = [0.0424604, 0.236134, -0.162245, 0.0823577] of shape [1, 4,
      1], raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: [GRU, LSTM, RNN], case: batch_first, dtype: [float16, float32, float64], symptom: rejected}
      - {op: LSTM, case: [activations, clip, nan_and_infinity, reverse, saturated], dtype: [float16, float32,
         float64], symptom: rejected}
      - {op: [GRU, RNN], case: [clip, reverse], dtype: [float16, float64], symptom: rejected}
      - {op: LSTM, case: long_sums_of_one_sign, dtype: [float16, float64], symptom: rejected}
    witness:
      op: LSTM
      dtypes: [float32]
      inputs:
        X: {shape: [2, 2, 1], values: [1.1640479564666748, 0.42821428179740906, 0.7690758109092712, 0.7272217869758606]}
        W: {shape: [1, 4, 1], values: [-0.12280970811843872, -0.6071932315826416, -0.33901065587997437, -0.48146817088127136]}
        R: {shape: [1, 4, 1], values: [0.042460422962903976, 0.23613376915454865, -0.16224506497383118, 0.08235769718885422]}
      outputs: [Y_h, Y_c]
      backward: false

  - reason: In float16, Gemm's factors make its result float32, which fails its own check.
    example: float16 Gemm with beta 1.5, on A of shape [7, 5], B of shape [5, 7], C = 1, raises an error.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    checks:
      - {op: Gemm, dtype: float16, symptom: rejected}
      - {file: patterns/linear.yaml, case: gemm_then_activation_with_an_alpha_of_its_own, dtype: float16,
         symptom: rejected}
    witness:
      opset: 22
      dtypes: [float16]
      inputs:
        A: {shape: [7, 5], dtype: float16, values: [1]}
        B: {shape: [5, 7], dtype: float16, values: [1]}
        C: {shape: [], dtype: float16, values: [1]}
      graph:
        - {op: Gemm, in: [A, B, C], out: [Y], attrs: {beta: 1.5}}
      outputs: [Y]
      backward: false

  - reason: Pow and RMSNormalization fail their own check of the result's type, if their second operand has another.
    example: float32 Pow, on X of shape [67], Y of shape [67], raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Pow, case: exponent_of_another_type, dtype: float32, symptom: rejected}
      - {op: RMSNormalization, case: scale_of_another_dtype, dtype: float16, symptom: rejected}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [67], dtype: float32, values: [1]}
        Y: {shape: [67], dtype: float64, values: [1]}
      graph:
        - {op: Pow, in: [X, Y], out: [Z]}
      outputs: [Z]
      backward: false

  - reason: Quantisation reads a zero point of 16 or 32 bits as one of 8, and Gemm reads its factors as float32 in the
      same way.
    example: float32 QuantizeLinear, on x = [1], y_scale = 1, y_zero_point = 1, raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: DequantizeLinear, case: [difference_past_the_type, next_to_the_zero_point, per_tensor],
         dtype: [int16, uint16], direction: forward, symptom: rejected}
      - {op: Gemm, case: attributes, dtype: float64, symptom: rejected}
      - {op: QuantizeLinear, case: [past_int32, per_tensor, saturation, ties_go_to_even], dtype: float32,
         direction: forward, symptom: rejected}
    witness:
      op: QuantizeLinear
      dtypes: [float32]
      inputs:
        x: {values: [1.0]}
        y_scale: {shape: [], values: [1.0]}
        y_zero_point: {shape: [], dtype: int16, values: [1]}

  - reason: The integer matrix products take no zero point for each batch.
    example: int8 MatMulInteger, on A = [1], B = [1, 1] of shape [2, 1, 1], b_zero_point = [1, 1] of shape [2, 1, 1],
      raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: MatMulInteger, case: zero_points_per_batch, dtype: [int8, uint8], direction: forward,
         symptom: rejected}
      - {op: QLinearMatMul, case: batches, dtype: [int8, uint8], direction: forward, symptom: rejected}
    witness:
      op: MatMulInteger
      dtypes: [int8]
      inputs:
        A: {values: [1]}
        B: {shape: [2, 1, 1], values: [1]}
        b_zero_point: {shape: [2, 1, 1], values: [1]}

  - reason: For an input of zeros, DynamicQuantizeLinear gives a scale of 0.
    example: float32 DynamicQuantizeLinear, on x = [0], gives 0 in y_scale; the right value is 1.
    kind: undecided
    versions: ["0.23.9"]
    op: DynamicQuantizeLinear
    case: all_zeros
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 1.5
    witness:
      op: DynamicQuantizeLinear
      dtypes: [float32]
      inputs:
        x: {values: [0.0]}
      outputs: [y_scale]
    gives: 0.0
