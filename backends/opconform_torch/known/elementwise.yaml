known:
  - reason: Integer Div lets the processor trap on the lowest integer divided by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an exception would do."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true   # x86 traps, and Arm does not
    op: Div
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]
    symptom: crash
    witness: {op: Div, dtypes: [int32], inputs: {A: {values: [-2147483648]}, B: {values: [-1]}}}

  - reason: The gradients of asinh, acosh and atan square the input in its own dtype, and are 0 once that overflows.
    example: "The gradient of Asinh at float32 1e20 is 0; the right value is 1e-20."
    kind: deliberate
    versions: ["2.13.0"]
    direction: backward
    symptom: [wrong, imprecise]
    max_error: 1.5
    checks:
      - {op: Asinh, case: [large, asinh_grad_large]}
      - {op: Acosh, case: large}
      - {op: Atan, case: large, dtype: float16}
    witness: {op: Asinh, dtypes: [float32], inputs: {input: {values: [1e+20]}}, backward: {upstream: {values: [1]}}}
    gives: 0

  - reason: The vector kernels of sinh and cosh overflow where exp(x) does, though the result is half of that.
    example: "Cosh of 33 float32 copies of 89 gives inf in the first 32; the right value is 2.2448e38."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true
    op: [Sinh, Cosh]
    case: [near_overflow_single, near_overflow_double]
    dtype: [float32, float64]
    symptom: non-finite
    max_share: 0.48
    witness: {op: Cosh, dtypes: [float32], inputs: {input: {shape: [33], values: [89]}}, backward: false}
    gives: .inf

  - reason: The vector kernels of fmod and remainder give NaN where the quotient overflows.
    example: "Mod of 17 float32 copies of 2^127 by 0.25 gives NaN in the first 16; the right value is 0."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true
    op: Mod
    dtype: [bfloat16, float32, float64]
    symptom: non-finite
    max_share: 0.95
    checks:
      - {case: fmod_vector_nan}
      - {case: huge_quotient}
    witness:
      op: Mod
      attrs: {fmod: 1}
      dtypes: [float32]
      inputs: {A: {shape: [17], values: [1.7014118346046923e+38]}, B: {values: [0.25]}}
      backward: false
    gives: .nan

  - reason: Pow converts an integer exponent to the base's dtype, which can turn an odd one even.
    example: "float32 -1 to the int64 power 16777217 gives 1; the right value is -1."
    kind: deliberate
    versions: ["2.13.0"]
    op: Pow
    case: odd_exponent_past_float32
    dtype: float32
    symptom: wrong
    max_error: 3
    max_share: 0.32
    witness:
      op: Pow
      dtypes: [float32]
      inputs: {X: {values: [-1]}, Y: {dtype: int64, values: [16777217]}}
      backward: false
    gives: 1

  - reason: The vectorised erf is a polynomial that is accurate in absolute terms only, so a tiny input gives 0.
    example: "Erf of 64 bfloat16 values of 1e-8 gives 0; the right value is 1.13e-8."
    kind: undecided
    versions: ["2.13.0"]
    depends_on_processor: true
    op: Erf
    dtype: [float16, bfloat16, float32]
    direction: forward
    symptom: [wrong, imprecise]
    max_error: 1.0e-4
    witness: {op: Erf, dtypes: [bfloat16], inputs: {input: {shape: [64], values: [1e-8]}}, backward: false}
    gives: 0
