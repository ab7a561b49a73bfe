known:
  - reason: >-
      On x86 without VNNI, pairs of uint8 by int8 products are added in 16 bits with saturation.
      The specification allows overflow only in 32 bits.
    example: "uint8 [[255, 255]] times int8 [[127], [127]] gives 32767; the right value is 64770."
    versions: ["1.32.0"]
    status: fail
    depends_on_processor: true
    case: whole_range
    checks:
      - {op: MatMulInteger, dtype: uint8, params: {weights: int8}}
      - {op: ConvInteger, dtype: int8, params: {weights: uint8}}

  - reason: An integer matrix product with no terms leaves its output unwritten.
    example: "MatMulInteger of shapes [3, 0] and [0, 4] returns what was in the buffer; the right result is zeros."
    versions: ["1.32.0"]
    status: fail
    checks:
      - {op: MatMulInteger, case: shapes, params: {a: [[3, 0]]}}
      - {op: QLinearMatMul, case: no_terms}

  - reason: A zero point for each row of the left matrix is rejected as invalid, though the specification describes it.
    example: "A of shape [4, 4] with a_zero_point of shape [4] is an error."
    versions: ["1.32.0"]
    status: fail
    checks:
      - {op: MatMulInteger, case: zero_point_per_row}
      - {op: QLinearMatMul, case: per_row_and_column, params: {rows: [[5]]}}

  - reason: The optimiser merges two quantise and dequantise pairs into one, with a scale that may be neither's.
    example: "13 through scale 1 and then scale 10 gives 13; the right value is 10."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    status: fail
    op: QuantizeLinear+DequantizeLinear+QuantizeLinear+DequantizeLinear
    case: two_round_trips
    params: {second: [0.071, 0.013]}

  - reason: The fused QLinearSoftmax comes out low unless 1 / y_scale is a whole number.
    example: "A softmax of 1 with y_scale 0.6 gives level 1; the right level is 2."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    status: fail
    op: DequantizeLinear+Softmax+QuantizeLinear
    case: around_one_operator

  - reason: The optimiser drops a Relu before QuantizeLinear by the zero point alone, which is wrong for a negative scale.
    example: "-3 with scale -1 and uint8 zero point 0 gives 3; the right level is 0."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    status: fail
    op: Relu+QuantizeLinear
    case: relu_before_quantising
    params: {zero: min, scale: -0.03}

  - reason: >-
      A MatMul with dequantised constant weights becomes MatMulNBits at accuracy level 4, which rounds the
      float32 operand to 8 bits.
    example: "[[1000, 1]] times weights [[0], [1]] gives 0; the right value is 1."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    status: fail
    depends_on_processor: true
    op: DequantizeLinear+MatMul
    case: quantised_weights
