known:
  - reason: >-
      On x86 without VNNI, pairs of uint8 by int8 products are added in 16 bits with saturation.
      The specification allows overflow only in 32 bits.
    example: "uint8 [[255, 255]] times int8 [[127], [127]] gives 32767; the right value is 64770."
    kind: deliberate
    versions: ["1.32.0"]
    depends_on_processor: true
    case: whole_range
    symptom: wrong
    max_error: 1.1
    checks:
      - {op: MatMulInteger, params: {weights: int8}, dtype: uint8}
      - {op: ConvInteger, params: {weights: uint8}, dtype: int8}
    witness:
      op: MatMulInteger
      dtypes: [uint8]
      inputs: {A: {shape: [1, 2], values: [255, 255]}, B: {shape: [2, 1], dtype: int8, values: [127, 127]}}
    gives: 32767

  - reason: An integer matrix product with no terms leaves its output unwritten.
    example: "MatMulInteger of shapes [3, 0] and [0, 4] returns what was in the buffer; the right result is zeros."
    kind: fault
    versions: ["1.32.0"]
    symptom: wrong
    checks:
      - {op: MatMulInteger, case: shapes, params: {a: [[3, 0]]}, max_error: 170}
      - {op: QLinearMatMul, case: no_terms, max_error: 23}
    witness: {op: MatMulInteger, dtypes: [uint8], inputs: {A: [3, 0], B: [0, 4]}}
    gives: 113

  - reason: A zero point for each row of the left matrix is rejected as invalid, though the specification describes it.
    example: "A of shape [4, 4] with a_zero_point of shape [4] is an error."
    kind: deliberate
    versions: ["1.32.0"]
    symptom: rejected
    checks:
      - {op: MatMulInteger, case: zero_point_per_row}
      - {op: QLinearMatMul, case: per_row_and_column, params: {rows: [[5]]}}
    witness:
      op: MatMulInteger
      dtypes: [int8]
      inputs:
        A: {shape: [2, 2], values: [1]}
        B: {shape: [2], values: [1]}
        a_zero_point: {shape: [2], values: [1]}

  - reason: The optimiser merges two quantise and dequantise pairs into one, with a scale that may be neither's.
    example: "13 through scale 1 and then scale 10 gives 13; the right value is 10."
    kind: deliberate
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: QuantizeLinear+DequantizeLinear+QuantizeLinear+DequantizeLinear
    case: two_round_trips
    params: {second: [0.071, 0.013]}
    symptom: [wrong, imprecise]
    max_error: 0.25
    witness:
      dtypes: [int8]
      inputs:
        a: {dtype: float32, values: [1]}
        b: {shape: [], dtype: float32, values: [2], const: true}
        c: {shape: [], values: [1], const: true}
        d: {shape: [], dtype: float32, values: [1], const: true}
      graph:
        - {op: QuantizeLinear, in: [a, b, c], out: [t1]}
        - {op: DequantizeLinear, in: [t1, b, c], out: [t2]}
        - {op: QuantizeLinear, in: [t2, d, c], out: [t3]}
        - {op: DequantizeLinear, in: [t3, d, c], out: [t4]}
    gives: 1

  - reason: The fused QLinearSoftmax comes out low unless 1 / y_scale is a whole number.
    example: "A softmax of 1 with y_scale 0.6 gives level 1; the right level is 2."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: DequantizeLinear+Softmax+QuantizeLinear
    case: around_one_operator
    symptom: [wrong, imprecise]
    max_error: 0.1
    max_share: 0.18
    witness:
      dtypes: [int8]
      inputs:
        a: {shape: [3], values: [1]}
        b: {shape: [], values: [1], const: true}
        c: {shape: [], dtype: float32, values: [0.007]}
        d: {shape: [], values: [1]}
      graph:
        - {op: DequantizeLinear, in: [a, b], out: [t1]}
        - {op: Softmax, in: [t1], out: [t2]}
        - {op: QuantizeLinear, in: [t2, c, d], out: [t3]}
    gives: 48

  - reason: The optimiser drops a Relu before QuantizeLinear by the zero point alone, which is wrong for a negative scale.
    example: "-3 with scale -1 and uint8 zero point 0 gives 3; the right level is 0."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: Relu+QuantizeLinear
    case: relu_before_quantising
    params: {zero: min, scale: -0.03}
    symptom: wrong
    max_error: 150
    witness:
      dtypes: [float32]
      inputs:
        x: {values: [-3]}
        scale: {shape: [], values: [-1]}
        zero: {shape: [], dtype: uint8, values: [0], const: true}
      graph:
        - {op: Relu, in: [x], out: [r]}
        - {op: QuantizeLinear, in: [r, scale, zero], out: [y]}
    gives: 3

  - reason: >-
      A MatMul with dequantised constant weights becomes MatMulNBits at accuracy level 4, which rounds the
      float32 operand to 8 bits.
    example: "[[1000, 1]] times weights [[0], [1]] gives 0; the right value is 1."
    kind: deliberate
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    depends_on_processor: true
    op: DequantizeLinear+MatMul
    case: quantised_weights
    symptom: [wrong, imprecise]
    max_error: 0.21
    max_share: 0.48
    witness:
      dtypes: [int8]
      inputs:
        a: {shape: [2, 2], values: [8, 1, 1, 1], const: true}
        b: {shape: [2], values: [1], const: true}
        c: {values: [0.3, 2.07]}
      graph:
        - {op: DequantizeLinear, in: [a, b], out: [t1]}
        - {op: MatMul, in: [c, t1], out: [t2]}
      backward: false
