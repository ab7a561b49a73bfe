known:
  - reason: Integer Div lets the processor trap on the lowest integer divided by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an error would do."
    kind: fault
    versions: ["1.32.0"]
    depends_on_processor: true   # x86 traps, and Arm does not
    op: Div
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]
    symptom: crash
    witness: {op: Div, dtypes: [int32], inputs: {A: {values: [-2147483648]}, B: {values: [-1]}}}

  - reason: Integer Pow computes in float64, so results past 2^53 lose digits.
    example: "int64 3 to the power 39 gives 4052555153018976256; the right value is 4052555153018976267."
    kind: fault
    versions: ["1.32.0"]
    op: Pow
    case: integers_past_2_to_the_53
    symptom: wrong
    max_error: 3
    max_share: 0.43
    witness: {op: Pow, dtypes: [int64], inputs: {X: {values: [3]}, Y: {values: [39]}}}
    gives: 4052555153018976256

  - reason: The optimiser turns (1/d)·x into x/d for integers too, where 1/d is truncated.
    example: "int64 (1/2)·6 gives 3; the right value is 0."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Div+Mul
    case: [divmul_int, reciprocal_times]
    dtype: [int32, int64]
    symptom: wrong
    max_error: 4.5
    witness:
      dtypes: [int64]
      inputs: {a: {shape: [], values: [1], const: true}, b: {values: [2]}, c: {values: [2]}}
      graph:
        - {op: Div, in: [a, b], out: [t1]}
        - {op: Mul, in: [t1, c], out: [t2]}
    gives: 1

  - reason: The optimiser turns (1/d)·x into x/d without the axes that the constant 1 adds.
    example: "With a 1 of shape [1, 1], and d and x of shape [2], the result has shape [2]; the right shape is [1, 2]."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Div+Mul
    case: reciprocal_adds_axes
    direction: forward
    symptom: shape
    witness:
      dtypes: [float32]
      inputs: {a: {shape: [1, 1], values: [1], const: true}, b: {values: [1]}, c: {values: [1]}}
      graph:
        - {op: Div, in: [a, b], out: [t1]}
        - {op: Mul, in: [t1, c], out: [t2]}
      backward: false

  - reason: The optimiser loses x when it rewrites (1/d)·x and x comes from a Cast that it also removes.
    example: "(1/d)·Cast(x, to=float32) on float32 is rejected as an invalid model; for x = [2, 4] and d = [1, 2] it is [2, 2]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Cast+Div+Mul
    case: cast_divmul
    symptom: rejected
    witness:
      dtypes: [float32]
      inputs: {a: {values: [1]}, b: {shape: [], values: [1], const: true}, c: {values: [1]}}
      graph:
        - {op: Cast, in: [a], out: [t1], attrs: {to: float32}}
        - {op: Div, in: [b, c], out: [t2]}
        - {op: Mul, in: [t2, t1], out: [t3]}
      backward: false

  - reason: The optimiser drops an Add, Sub, Mul or Div whose float64 constant is 0 or 1 once rounded to float32.
    example: "float64 -(|1|·1.00000001) gives -1; the right value is -1.00000001."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    case: nearly_neutral_constant
    checks:
      - {op: [Abs+Add+Neg, Abs+Sub+Neg], direction: forward, symptom: wrong, max_error: 4.1}
      - {op: [Abs+Mul+Neg, Abs+Div+Neg], symptom: imprecise, max_error: 4e-8}
    witness:
      dtypes: [float64]
      inputs: {x: {values: [1]}, c: {shape: [], values: [1.00000001], const: true}}
      graph:
        - {op: Abs, in: [x], out: [a]}
        - {op: Mul, in: [a, c], out: [b]}
        - {op: Neg, in: [b], out: [y]}
      backward: false
    gives: -1
