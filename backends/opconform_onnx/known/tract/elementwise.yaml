format: 1
known:
  - reason: Mod of floats by a divisor that is all one power of two gives 0.
    example: float32 Mod+Add with fmod 1, on a = [1], b = [2, 2], gives 2 in y; the right value is 3.
    kind: fault
    versions: ["0.23.9"]
    op: Mod
    dtype: [float16, float32]
    symptom: [wrong, imprecise]
    max_error: 5.4
    witness: {inputs: {a: {values: [1]}, b: {values: [2, 2]}}, graph: [{op: Mod, in: [a, b], out: [t], attrs: {fmod:
       1}}, {op: Add, in: [t, b], out: [y]}], dtypes: [float32], backward: false}
    gives: 2.0

  - reason: Integer Div and Mod panic on a divisor of 0.
    example: int64 Div, on A = [7], B = [0], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Div, case: integer_by_zero, dtype: [int32, uint8], direction: forward, symptom: crash}
      - {op: Mod, case: integer_by_zero, dtype: [int32, uint8], direction: forward, symptom: crash}
    witness:
      op: Div
      dtypes: [int64]
      inputs:
        A: {values: [7]}
        B: {values: [0]}

  - reason: Mean fails on inputs of different ranks.
    example: float32 Mean, on data_00 = [1], data_01 = [1] of shape [1, 1], raises an error.
    kind: fault
    versions: ["0.23.9"]
    op: Mean
    case: [broadcasts, last_input_is_the_largest]
    dtype: float32
    symptom: rejected
    witness:
      op: Mean
      dtypes: [float32]
      inputs:
        data_00: {values: [1.0]}
        data_01: {shape: [1, 1], values: [1.0]}
      backward: false

  - reason: Erf is an approximation with an absolute error of about 1e-6.
    example: float32 Erf, on input = [-0.034], gives -0.0383493 in output; the right value is -0.0383501.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: Erf, dtype: [float16, float32], direction: forward, symptom: imprecise, max_error: 1.1e-05}
      - {op: Gelu, dtype: float32, direction: backward, symptom: imprecise, max_error: 9.2e-06}
      - {file: patterns/activations.yaml, case: [bias_then_gelu, nearly_gelu, spelled_gelu,
         spelled_gelu_erf_is_an_output], dtype: float32, symptom: imprecise, max_error: 6.9e-05}
    witness:
      op: Erf
      dtypes: [float32]
      inputs:
        input: {values: [-0.034]}
      backward: false
    gives: -0.038349

  - reason: Atanh loses digits next to -1 and 1.
    example: float32 Atanh, on input = [-1], gives -8.317766 in output; the right value is -8.66434.
    kind: fault
    versions: ["0.23.9"]
    op: Atanh
    case: near_the_edges
    dtype: [float32, float64]
    direction: forward
    symptom: wrong
    max_error: 0.16
    max_share: 0.12
    witness:
      op: Atanh
      dtypes: [float32]
      inputs:
        input: {values: [-0.99999994]}
      backward: false
    gives: -8.3178

  - reason: The optimiser turns a power of 0.5 into Sqrt, which differs at -inf.
    example: float32 Pow, on X = [-inf], Y = 0.5, gives nan in Z; the right value is inf.
    kind: fault
    versions: ["0.23.9"]
    op: Pow
    case: constant_exponent_special_base
    dtype: float32
    direction: forward
    symptom: non-finite
    max_share: 0.095
    witness:
      op: Pow
      dtypes: [float32]
      inputs:
        X: {values: [-.inf]}
        Y: {shape: [], values: [0.5], const: true}
      backward: false
    gives: .nan
