format: 1
known:
  - reason: Softmax between a dequantise and a quantise comes out a level low.
    example: int8 DequantizeLinear + Softmax + QuantizeLinear, on a = [1], b = 1, c = 1, d = 1, gives 1 in t3; the right
      value is 2.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    file: patterns/quantisation.yaml
    case: around_one_operator
    dtype: [int8, uint8]
    direction: forward
    symptom: wrong
    max_error: 3.5
    witness:
      dtypes: [int8]
      inputs:
        a: {values: [1]}
        b: {shape: [], values: [1.0]}
        c: {shape: [], dtype: float32, values: [1.0]}
        d: {shape: [], values: [1]}
      graph:
        - {op: DequantizeLinear, in: [a, b], out: [t1]}
        - {op: Softmax, in: [t1], out: [t2]}
        - {op: QuantizeLinear, in: [t2, c, d], out: [t3]}
    gives: 1.0

  - reason: The optimiser drops an Add, Sub, Mul or Div whose float64 constant is 0 or 1 once rounded to float32.
    example: float64 Div, on A = [1], B = 1, gives 1 in C; the right value is 0.9999999900000002.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {file: patterns/elementwise.yaml, case: nearly_neutral_constant, dtype: float64, symptom: imprecise,
         max_error: 4e-08}
      - {file: patterns/elementwise.yaml, case: nearly_neutral_constant, dtype: float64, direction: forward,
         symptom: wrong, max_error: 1.1}
      - {file: patterns/elementwise.yaml, case: nearly_neutral_constant, dtype: float64, direction: forward,
         symptom: wrong, max_error: 3.3}
      - {file: patterns/elementwise.yaml, case: nearly_neutral_constant, dtype: float64, symptom: imprecise,
         max_error: 4e-08}
      - {file: patterns/elementwise.yaml, case: nearly_one_over, dtype: float64, symptom: imprecise,
         max_error: 9e-14}
    witness:
      op: Div
      dtypes: [float64]
      inputs:
        A: {values: [1.0]}
        B: {shape: [], values: [1.00000001], const: true}
      backward: false
    gives: 1.0

  - reason: The optimiser takes the constants 0 and -0 for one.
    example: float32 Div + Neg, on x = [1], plus = 0, minus = -0, gives -inf in p; the right value is inf.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Div, case: edge_values, dtype: [float16, float32, float64], direction: forward, symptom: non-finite,
         max_share: 0.074}
      - {file: patterns/elementwise.yaml, case: constants_that_compare_equal, dtype: float32, direction: forward,
         symptom: non-finite}
    witness:
      dtypes: [float32]
      inputs:
        x: {values: [1.0]}
        plus: {shape: [], values: [0.0], const: true}
        minus: {shape: [], values: [-0.0], const: true}
      graph:
        - {op: Div, in: [x, plus], out: [p]}
        - {op: Neg, in: [minus], out: [q]}
      backward: false
    gives: -.inf

  - reason: The optimiser turns a product with a constant 0 into 0, though the other factor is NaN or infinite.
    example: float32 Mul, on A = [nan], B = 0, gives 0 in C; the right value is nan.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {file: patterns/elementwise.yaml, case: times_zero, dtype: float32, direction: forward,
         symptom: non-finite, max_share: 0.42}
      - {file: patterns/linear.yaml, case: zero_scale_keeps_nan, dtype: float32, direction: forward,
         symptom: non-finite}
    witness:
      op: Mul
      dtypes: [float32]
      inputs:
        A: {values: [.nan]}
        B: {shape: [], values: [0.0], const: true}
      backward: false
    gives: 0.0
