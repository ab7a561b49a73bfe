format: 1
known:
  - reason: A cast to a narrower integer type saturates, where the specification discards the high bits.
    example: int32 Cast+Cast with to 2, to 6, on x = [300], gives 255 in y; the right value is 44.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Cast, case: between_integers, dtype: [int16, int32, int64, int8, uint16, uint32, uint64, uint8],
         direction: forward, symptom: wrong, max_error: 65.0}
      - {op: Cast+Cast+Neg, case: cast_there_and_back, direction: forward, symptom: wrong, max_error: 5.1}
      - {op: Cast+Cast, case: cast_chain, direction: forward, symptom: wrong, max_error: 1.5, max_share: 0.65}
      - {op: CastLike, case: large_integers, dtype: [uint32, uint64], direction: forward, symptom: [wrong,
         imprecise], max_error: 4.7, max_share: 0.75}
    witness: {dtypes: [int32], inputs: {x: {values: [300]}}, graph: [{op: Cast, in: [x], out: [t], attrs: {to:
       uint8}}, {op: Cast, in: [t], out: [y], attrs: {to: int32}}]}
    gives: 255.0

  - reason: Pow turns an integer exponent into a float32, so a large odd one becomes even.
    example: float32 Pow, on X = [-1], Y = [16777217], gives 1 in Z; the right value is -1.
    kind: fault
    versions: ["5.1.0"]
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

  - reason: The vectorised Tanh, Sinh, Asinh, Atanh and Erf lose digits near 0.
    example: float32 Tanh, on input of shape [8], gives 0 in output; the right value is -1e-08.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: [Erf, Tanh], case: small, dtype: float32, direction: forward, symptom: wrong, max_error: 0.1,
         max_share: 0.19}
      - {op: Cosh, dtype: float32, direction: backward, symptom: imprecise, max_error: 1.1e-06}
      - {op: [Asinh, Atanh, Sinh], dtype: float32, direction: forward, symptom: imprecise, max_error: 9.4e-07}
    witness:
      op: Tanh
      dtypes: [float32]
      inputs:
        input: {shape: [8], values: [-1e-08]}
      backward: false
    gives: 0.0

  - reason: Sinh, Cosh, Asinh, Acosh, Softplus and Celu use their plain formulas, which overflow although the result
      does not.
    example: float32 Cosh, on input of shape [8], gives infinity in output; the right value is 2.245e+38.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: [Cosh, Sinh], case: near_overflow_single, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.73}
      - {op: Softplus, case: [large, past_exp_overflow], dtype: [float16, float32], direction: forward, symptom:
         non-finite, max_share: 0.21}
      - {op: Acosh, case: [large, outside_the_domain], dtype: [float16, float32], direction: forward, symptom:
         non-finite, max_share: 0.26}
      - {op: Asinh, case: large, dtype: float32, direction: forward, symptom: non-finite, max_share: 0.26}
      - {op: Celu, case: non_finite, dtype: [float16, float32], direction: forward, symptom: non-finite, max_share:
         0.17}
    witness:
      op: Cosh
      dtypes: [float32]
      inputs:
        input: {shape: [8], values: [89.0]}
      backward: false
    gives: .inf

  - reason: The vectorised Sin, Cos and Tan give infinity or NaN for very large arguments.
    example: float32 Sin, on input of shape [8], gives -infinity in output; the right value is 0.6394.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: [Cos, Sin, Tan], case: large, dtype: float32, symptom: non-finite, max_share: 0.26}
    witness:
      op: Sin
      dtypes: [float32]
      inputs:
        input: {shape: [8], values: [3e+35]}
      backward: false
    gives: -.inf

  - reason: Subnormal numbers are flushed to zero, as inputs and as results.
    example: float32 Less, on A = [0], B = [1e-45], gives False in C; the right value is True.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: [Equal, GreaterOrEqual, Less], case: [edge_values, neighbours], dtype: [float32, float64], direction:
         forward, symptom: wrong, max_error: 1.5, max_share: 0.14}
      - {op: [Ceil, Floor], case: subnormal, dtype: float32, direction: forward, symptom: wrong, max_error: 0.25,
         max_share: 0.23}
      - {op: Sign, case: subnormal, dtype: float32, direction: forward, symptom: wrong, max_error: 1.5, max_share:
         0.41}
      - {op: [Abs, Neg, Relu], case: subnormal, dtype: [float32, float64], direction: forward, symptom: wrong,
         max_error: 0.1, max_share: 0.41}
      - {op: Clip, case: infinite_limits, dtype: [float32, float64], direction: forward, symptom: wrong, max_error:
         0.1, max_share: 0.23}
      - {op: [Greater, LessOrEqual], case: edge_values, dtype: [float32, float64], direction: forward, symptom:
         wrong, max_error: 1.5, max_share: 0.065}
      - {op: [Max, Min], case: edge_values, dtype: [float32, float64], direction: forward, symptom: wrong,
         max_error: 0.1, max_share: 0.22}
      - {op: Log, case: subnormal, dtype: float32, direction: forward, symptom: non-finite, max_share: 0.39}
      - {op: [Div, Mul], case: edge_values, dtype: [float32, float64], direction: forward, symptom: [non-finite,
         wrong], max_error: 1.5, max_share: 0.32}
      - {op: Reciprocal, case: subnormal, dtype: [float32, float64], direction: forward, symptom: non-finite,
         max_share: 0.14}
      - {op: Sqrt, case: subnormal, dtype: [float32, float64], direction: forward, symptom: [non-finite, wrong],
         max_error: 0.1, max_share: 0.41}
      - {op: [Add, BiasAdd, Sub, Sum], case: edge_values, dtype: [float32, float64], direction: forward, symptom:
         imprecise, max_error: 9.4e-38}
      - {op: Cast, case: edge_values_between_floats, dtype: float32, direction: forward, symptom: wrong, max_error:
         0.1, max_share: 0.23}
    witness:
      op: Less
      dtypes: [float32]
      inputs:
        A: {values: [0.0]}
        B: {values: [1e-45]}
    gives: 0.0

  - reason: Pow with a constant exponent of one half or minus one half is a square root, which differs at -0 and
      -infinity.
    example: float32 Pow, on X of shape [16], Y = -0.5, gives -infinity in Z; the right value is infinity.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: Pow, case: constant_exponent_special_base, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.17}
    witness:
      op: Pow
      dtypes: [float32]
      inputs:
        X: {shape: [16], values: [-0.0]}
        Y: {shape: [], values: [-0.5]}
      backward: false
    gives: -.inf

  - reason: Integer Div and Mod kill the process on a divisor of zero, or on the lowest number divided by -1.
    example: int64 Div, on A = [1], B = [0], kills the process.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: Div, case: [div_intmin, integer_by_zero, lowest_by_minus_one], dtype: [int32, int64, uint8], direction:
         forward, symptom: crash}
      - {op: Mod, case: integer_by_zero, dtype: [int32, uint8], direction: forward, symptom: crash}
    witness:
      op: Div
      dtypes: [int64]
      inputs:
        A: {values: [1]}
        B: {values: [0]}
