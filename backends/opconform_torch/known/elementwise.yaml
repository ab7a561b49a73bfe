known:
  - reason: Integer Div lets the processor trap on the lowest integer divided by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an exception would do."
    versions: ["2.13.0"]
    status: crash
    depends_on_processor: true   # x86 traps, and Arm does not
    op: Div
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]

  - reason: The gradients of asinh, acosh and atan square the input in its own dtype, and are 0 once that overflows.
    example: "The gradient of Asinh at float32 1e20 is 0; the right value is 1e-20."
    versions: ["2.13.0"]
    direction: backward
    checks:
      - {op: Asinh, case: [large, asinh_grad_large]}
      - {op: Acosh, case: large}
      - {op: Atan, case: large, dtype: float16}

  - reason: The vector kernels of sinh and cosh overflow where exp(x) does, though the result is half of that.
    example: "Cosh of 33 float32 copies of 89 gives inf in the first 32; the right value is 2.2448e38."
    versions: ["2.13.0"]
    depends_on_processor: true
    op: [Sinh, Cosh]
    case: [near_overflow_single, near_overflow_double]
    dtype: [float32, float64]

  - reason: The vector kernels of fmod and remainder give NaN where the quotient overflows.
    example: "Mod of 17 float32 copies of 2^127 by 0.25 gives NaN in the first 16; the right value is 0."
    versions: ["2.13.0"]
    depends_on_processor: true
    op: Mod
    case: [fmod_vector_nan, huge_quotient]
    dtype: [bfloat16, float32, float64]

  - reason: Pow converts an integer exponent to the base's dtype, which can turn an odd one even.
    example: "float32 -1 to the int64 power 16777217 gives 1; the right value is -1."
    versions: ["2.13.0"]
    op: Pow
    case: odd_exponent_past_float32
    dtype: float32
