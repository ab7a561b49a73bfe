format: 1
known:
  - reason: The gradient of a scalar has rank 1 where its rule multiplies by a constant, which is a vector of one.
    example: float32 Cos, on input = 1, gives grad(input) the shape [1]; the right one is [].
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Cos, case: shapes, dtype: float32, direction: backward, symptom: shape}
      - {op: Gemm, case: bias_broadcasts, dtype: [float16, float32], direction: backward, symptom: shape}
      - {op: Erf, case: shapes, dtype: float32, direction: backward, symptom: shape}
      - {op: ReduceL2, case: scalar, dtype: float32, direction: backward, symptom: shape}
      - {op: Sqrt, case: shapes, dtype: float32, direction: backward, symptom: shape}
    witness:
      op: Cos
      dtypes: [float32]
      inputs:
        input: {shape: [], values: [1.0]}
      backward:
        upstream: {values: [1.0]}

  - reason: In float16, Min and Max write past their result when one input is broadcast along rows.
    example: "float16 Min, on data_00 = [1, 1] of shape [2, 1], data_01 = [1], fails: it wrote past the end of min."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    depends_on_processor: true
    checks:
      - {op: Max, case: long_broadcast, dtype: float16, direction: backward, symptom: memory}
      - {op: Min, case: [broadcast_both_ways, long_broadcast], dtype: float16, direction: backward,
         symptom: [crash, memory]}
      - {op: Max, case: [broadcast_both_ways, long_broadcast], dtype: float16, symptom: crash}
      - {op: Min, case: [broadcast_both_ways, long_broadcast], dtype: float16, direction: forward,
         symptom: crash}
    witness:
      op: Min
      dtypes: [float16]
      inputs:
        data_00: {shape: [2, 1], values: [1.0]}
        data_01: {values: [1.0]}
      backward:
        wrt: [data_01]
        upstream: {values: [1.0]}

  - reason: Integer Div and Mod let the processor trap on a divisor of 0, and on the lowest integer divided by -1.
    example: int64 Div, on A = [1], B = [0], kills the process.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Div, case: [div_intmin, integer_by_zero, lowest_by_minus_one], dtype: [int32, int64],
         direction: forward, symptom: crash}
      - {op: Mod, case: [integer_by_zero, lowest_by_minus_one], dtype: [int32, int64, uint8], direction: forward,
         symptom: crash}
    witness:
      op: Div
      dtypes: [int64]
      inputs:
        A: {values: [1]}
        B: {values: [0]}

  - reason: Cast rejects saturate=0 for types other than the 8-bit floats, where the specification says only that it
      does not apply.
    example: float32 Cast with to 11, saturate 0, on input = [1], raises an error.
    kind: undecided
    versions: ["1.19.2"]
    op: Cast
    case: saturate_has_no_effect
    dtype: float32
    direction: forward
    symptom: rejected
    witness:
      op: Cast
      attrs: {to: float64, saturate: 0}
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
      backward: false

  - reason: The vector kernel of Log takes a subnormal number for the smallest normal one.
    example: float32 Log, on input = [1.4013e-45, 1.4013e-45, 1.4013e-45, 1.4013e-45], gives -87.33655 in output; the
      right value is -103.2789.
    kind: fault
    versions: ["1.19.2"]
    op: Log
    case: subnormal
    dtype: [float32, float64]
    direction: forward
    symptom: wrong
    max_error: 0.25
    max_share: 0.14
    witness:
      op: Log
      dtypes: [float32]
      inputs:
        input: {shape: [4], values: [1e-45]}
      backward: false
    gives: -87.337

  - reason: Integer Pow computes in float64, so results past 2^53 lose digits.
    example: int64 Pow, on X = [9223372036854775807], Y = [1], gives -9223372036854775808 in Z; the right value is
      9223372036854775807.
    kind: fault
    versions: ["1.19.2"]
    op: Pow
    case: integers_past_2_to_the_53
    dtype: int64
    direction: forward
    symptom: wrong
    max_error: 3.0
    max_share: 0.43
    witness:
      op: Pow
      dtypes: [int64]
      inputs:
        X: {values: [9223372036854775807]}
        Y: {values: [1]}
    gives: -9.2234e+18

  - reason: The vector kernel of Sqrt gives NaN for infinity, and 0 for a subnormal number.
    example: float32 Sqrt, on X = [inf, inf, inf, inf], gives nan in Y; the right value is inf.
    kind: fault
    versions: ["1.19.2"]
    depends_on_processor: true
    checks:
      - {op: RMSNormalization, case: not_finite, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.26}
      - {op: Sqrt, case: [non_finite, subnormal], dtype: [float16, float32], direction: forward,
         symptom: [non-finite, wrong], max_error: 0.1, max_share: 0.32}
    witness:
      op: Sqrt
      dtypes: [float32]
      inputs:
        X: {shape: [4], values: [.inf]}
      backward: false
    gives: .nan

  - reason: The gradient of Div squares the divisor, which underflows where the gradient does not.
    example: float32 Div, on A = [0], B = [8e-37], gives nan in grad(B); the right value is -0.
    kind: fault
    versions: ["1.19.2"]
    op: Div
    case: extreme_divisor
    dtype: [float32, float64]
    direction: backward
    symptom: non-finite
    max_share: 0.55
    witness:
      op: Div
      dtypes: [float32]
      inputs:
        A: {values: [0.0]}
        B: {values: [8e-37]}
      backward:
        wrt: [B]
        upstream: {values: [1.0]}
    gives: .nan

  - reason: Erf turns NaN into 1.
    example: float32 Erf, on input = [nan], gives 1 in output; the right value is nan.
    kind: fault
    versions: ["1.19.2"]
    op: Erf
    case: non_finite
    dtype: [float16, float32]
    direction: forward
    symptom: non-finite
    max_share: 0.19
    witness:
      op: Erf
      dtypes: [float32]
      inputs:
        input: {values: [.nan]}
      backward: false
    gives: 1.0

  - reason: The vector kernels of Floor and Ceil lose the sign of a zero.
    example: float32 Floor, on X = [-0, -0, -0, -0], gives 0 in Y; the right value is -0.
    kind: fault
    versions: ["1.19.2"]
    depends_on_processor: true
    checks:
      - {op: Floor, dtype: [float16, float32, float64], direction: forward, symptom: imprecise, max_error: 0.0}
      - {op: Ceil, case: zeros, dtype: [float16, float32, float64], direction: forward, symptom: imprecise,
         max_error: 0.0}
    witness:
      op: Floor
      dtypes: [float32]
      inputs:
        X: {shape: [4], values: [-0.0]}
      backward: false
    gives: 0.0

  - reason: Integer Mod with `fmod` computes in float64, so operands past 2^53 lose digits.
    example: int64 Mod with fmod 1, on A = [3647074232823428608], B = [3074457345618258602], gives 572616887205170176 in
      C; the right value is 572616887205170006.
    kind: fault
    versions: ["1.19.2"]
    op: Mod
    case: large_integers
    dtype: [int64, uint64]
    direction: forward
    symptom: imprecise
    max_error: 3.2e-14
    witness:
      op: Mod
      attrs: {fmod: 1}
      dtypes: [int64]
      inputs:
        A: {values: [3647074232823428608]}
        B: {values: [3074457345618258602]}
    gives: 5.7262e+17
