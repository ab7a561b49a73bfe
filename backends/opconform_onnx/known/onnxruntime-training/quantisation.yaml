format: 1
known:
  - reason: QuantizeLinear converts to an integer before it saturates, so a quotient past int32 wraps around.
    example: float32 QuantizeLinear with axis 0, block_size 4, on x of shape [8, 8], y_scale of shape [2, 8],
      y_zero_point of shape [2, 8], gives -128 in y; the right value is 127.
    kind: fault
    versions: ["1.19.2"]
    op: QuantizeLinear
    case: past_int32_blocked
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 3.1
    max_share: 0.71
    witness:
      op: QuantizeLinear
      attrs: {axis: 0, block_size: 4}
      dtypes: [float32]
      inputs:
        x: {shape: [8, 8], values: [3000000000.0, -3000000000.0, 1e+30, -1e+30, .inf, -.inf, 1.0]}
        y_scale: {shape: [2, 8], values: [0.5]}
        y_zero_point: {shape: [2, 8], values: [3]}
    gives: -128.0

  - reason: Without VNNI, MatMulInteger adds pairs of 8-bit products in 16 bits with saturation.
    example: uint8 MatMulInteger, on A = [240, 240], B = [124, 124], gives 32767 in Y; the right value is 59520.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    depends_on_processor: true
    op: MatMulInteger
    case: [shapes, whole_range]
    dtype: [int8, uint8]
    direction: forward
    symptom: wrong
    max_error: 170.0
    witness:
      op: MatMulInteger
      dtypes: [uint8]
      inputs:
        A: {shape: [2], values: [240]}
        B: {shape: [2], dtype: int8, values: [124]}
    gives: 32767.0

  - reason: The quantised convolutions take one zero point for all filters, and crash or raise on one for each.
    example: uint8 ConvInteger, on x = [1] of shape [1, 1, 1], w = [1] of shape [1, 1, 1], w_zero_point = [15], kills the
      process.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: ConvInteger, case: zero_point_per_filter, dtype: uint8, direction: forward, symptom: crash}
      - {op: QLinearConv, case: zero_point_per_filter, dtype: [int8, uint8], direction: forward,
         symptom: rejected}
    witness:
      op: ConvInteger
      dtypes: [uint8]
      inputs:
        x: {shape: [1, 1, 1], values: [1]}
        w: {shape: [1, 1, 1], values: [1]}
        w_zero_point: {values: [15]}
