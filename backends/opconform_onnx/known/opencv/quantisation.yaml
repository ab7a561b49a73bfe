format: 1
known:
  - reason: QLinearConv gives wrong results where its bias is not a constant.
    example: int8 QLinearConv, on x = [1] of shape [1, 1, 1], x_scale = 1, x_zero_point = 1, w = [1] of shape [1, 1,
      1], gives 2 in y; the right value is 1.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: QLinearConv, case: attributes, direction: forward, symptom: wrong, max_error: 8.9}
    witness:
      op: QLinearConv
      dtypes: [int8]
      inputs:
        x: {shape: [1, 1, 1], values: [1]}
        x_scale: {shape: [], values: [1.0]}
        x_zero_point: {shape: [], values: [1]}
        w: {shape: [1, 1, 1], values: [1]}
        w_scale: {shape: [], values: [0.0]}
        w_zero_point: {shape: [], values: [1]}
        y_scale: {shape: [], values: [1.0]}
        y_zero_point: {shape: [], values: [1]}
        B: {values: [1]}
    gives: 2.0

  - reason: QuantizeLinear reads the wrong scales where the last block is short.
    example: float32 QuantizeLinear with block_size 2, on x = [1, 1, 1, 1] of shape [1, 2, 2], y_scale = [1, 1] of
      shape [1, 1, 2], gives 66 in y; the right value is 1.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: QuantizeLinear, case: blocked, dtype: [float16, float32], direction: forward, symptom: [crash,
         non-finite, wrong], max_error: .inf}
    witness:
      op: QuantizeLinear
      attrs: {block_size: 2}
      dtypes: [float32]
      inputs:
        x: {shape: [1, 2, 2], values: [1.0]}
        y_scale: {shape: [1, 1, 2], values: [1.0]}

  - reason: QuantizeLinear overflows where a per-axis or blocked quotient is past int32, and does not saturate.
    example: float32 QuantizeLinear+Cast with to 6, on x = [-3e+09, -3e+09] of shape [1, 2], scale = [1, 1], zero =
      [-1, -1], gives 127 in y; the right value is -128.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: QuantizeLinear, case: [past_int32_blocked, past_int32_per_axis], dtype: float32, direction: forward,
         symptom: wrong, max_error: 3.0}
    witness: {inputs: {x: {shape: [1, 2], values: [-3.0e+9]}, scale: {values: [1, 1]}, zero: {dtype: int8, values:
       [-1, -1]}}, graph: [{op: QuantizeLinear, in: [x, scale, zero], out: [t]}, {op: Cast, in: [t], out: [y],
       attrs: {to: int32}}], dtypes: [float32], backward: false}
    gives: 127.0

  - reason: QLinearMatMul refuses scales for each row.
    example: int8 QLinearMatMul, on a = [1, 1] of shape [2, 1], a_scale = [1, 1], a_zero_point = [1, 1], b = [1],
      raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: QLinearMatMul, case: per_row_and_column, direction: forward, symptom: rejected}
    witness:
      op: QLinearMatMul
      dtypes: [int8]
      inputs:
        a: {shape: [2, 1], values: [1]}
        a_scale: {shape: [2], values: [1.0]}
        a_zero_point: {shape: [2], values: [1]}
        b: {values: [1]}
        b_scale: {values: [1.0]}
        b_zero_point: {values: [1]}
        y_scale: {shape: [], values: [1.0]}
        y_zero_point: {shape: [], values: [1]}

  - reason: With a block_size of 1, QuantizeLinear uses the first scale of each row for all of it.
    example: '[8, 8] with the scales [1, 2] gives [8, 8]; the right codes are [8, 4].'
    kind: fault
    versions: ["5.1.0"]
    gives: [2.0, 8.0]
    checks:
      - {op: QuantizeAbsMax, case: granularities, dtype: [float16, float32], symptom: wrong, max_error: 2.7}
    witness: {op: QuantizeLinear, attrs: {axis: 0, block_size: 1, output_dtype: int8}, inputs: [{values: [[8, 8], [8, 8]]}, {values: [[1, 2], [4, 8]]}]}
