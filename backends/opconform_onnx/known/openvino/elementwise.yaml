format: 1
known:
  - reason: A cast to bool makes NaN false, and some large integers too.
    example: float32 Cast with to 9, on input = [NaN], gives False in output; the right value is True.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Cast, case: to_bool, dtype: [bfloat16, float16, float32, int32], direction: forward, symptom: wrong,
         max_error: 1.5, max_share: 0.14}
      - {op: CastLike, case: to_bool, dtype: [bfloat16, float16, float32], direction: forward, symptom: wrong,
         max_error: 1.5, max_share: 0.095}
    witness:
      op: Cast
      attrs: {to: bool}
      dtypes: [float32]
      inputs:
        input: {values: [.nan]}
    gives: 0.0

  - reason: Arithmetic on 8-bit integers saturates, where the reference wraps around.
    example: int8 Add+Cast with to 6, on a = [1], b = [127], gives 127 in y; the right value is -128.
    kind: undecided
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: [Add, Mul, Sub], case: integer_limits, dtype: [int8, uint8], direction: forward, symptom: wrong,
         max_error: 12.0, max_share: 0.74}
      - {op: [Abs, Neg], case: integer_limits, dtype: int8, direction: forward, symptom: wrong, max_error: 3.0,
         max_share: 0.17}
      - {op: Einsum, case: batched_product, dtype: [int8, uint8], direction: forward, symptom: wrong, max_error:
         4.3}
    witness: {dtypes: [int8], inputs: {a: {values: [1]}, b: {values: [127]}}, graph: [{op: Add, in: [a, b], out:
       [t]}, {op: Cast, in: [t], out: [y], attrs: {to: int32}}]}
    gives: 127.0

  - reason: Pow turns an integer exponent into a float32, so a large odd one becomes even.
    example: float32 Pow, on X = [-1], Y = [16777217], gives 1 in Z; the right value is -1.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Pow, case: odd_exponent_past_float32, dtype: float32, direction: forward, symptom: wrong, max_error:
         3.0, max_share: 0.32}
    witness:
      op: Pow
      dtypes: [float32]
      inputs:
        X: {values: [-1.0]}
        Y: {dtype: int64, values: [16777217]}
      backward: false
    gives: 1.0

  - reason: Exp overflows a little before its result does.
    example: float32 Exp+Min+Log, on x = [88.6], far = [3.4e+38], gives 88.72 in y; the right value is 88.6.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Exp, case: near_overflow_single, dtype: [bfloat16, float32], direction: forward, symptom: non-finite,
         max_share: 0.46}
    witness: {inputs: {x: {values: [88.6]}, far: {values: [3.4e+38]}}, graph: [{op: Exp, in: [x], out: [a]}, {op:
       Min, in: [a, far], out: [b]}, {op: Log, in: [b], out: [y]}], dtypes: [float32], backward: false}
    gives: 88.72

  - reason: Mod of floats loses all its digits for a large quotient, and mishandles infinities and NaN.
    example: float32 Mod with fmod 1, on A = [2e+38, 7], B = [0.2, 4], gives -infinity in C; the right value is
      0.05306.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Mod, dtype: float32, direction: forward, symptom: imprecise, max_error: 2e-05}
      - {op: Mod, case: [fmod_vector_nan, huge_quotient, non_finite, special_operands], dtype: [bfloat16, float16,
         float32], direction: forward, symptom: [non-finite, wrong], max_error: 1.5}
    witness: {op: Mod, attrs: {fmod: 1}, inputs: {A: {values: [2.0e+38, 7]}, B: {values: [0.2, 4]}}, dtypes:
       [float32], backward: false}
    gives: -.inf

  - reason: Pow with a constant exponent of one half or minus one half is a square root, which differs at -0 and
      -infinity.
    example: float32 Pow, on X = [-infinity], Y = -0.5, gives NaN in Z; the right value is 0.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Pow, case: constant_exponent_special_base, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.17}
    witness:
      op: Pow
      dtypes: [float32]
      inputs:
        X: {values: [-.inf]}
        Y: {shape: [], values: [-0.5], const: true}
      backward: false
    gives: .nan
