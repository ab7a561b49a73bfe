known:
  - reason: The gradient of reciprocal squares the result in its own dtype before scaling it, and overflows.
    example: "A float16 gradient of Reciprocal is -inf where the right value is -31220."
    versions: ["2.10.0"]
    op: Reciprocal
    case: square_of_the_reciprocal_overflows
    dtype: float16
    direction: backward

  - reason: Division ignores the sign of a zero divisor. The gradient of log is such a division.
    example: "float32 1 / -0 gives inf; the right value is -inf."
    versions: ["2.10.0"]
    checks:
      - {op: Div+Div, case: constants_that_compare_equal}
      - {op: Log, case: zeros, direction: backward}

  - reason: Integer division lets the processor trap on the lowest integer by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an exception would do."
    versions: ["2.10.0"]
    status: crash
    depends_on_processor: true
    op: Div
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]

  - reason: Truncating division and pow take integers through float64.
    example: "int64 9007199254740993 / 1 gives 9007199254740992."
    versions: ["2.10.0"]
    dtype: [int64, uint64]
    checks:
      - {op: Div, case: large_integers}
      - {op: Pow, case: integers_past_2_to_the_53}

  - reason: The gradient of Gelu is NaN for inputs so large that a step overflows.
    example: "That of the tanh form at float32 1e30 is NaN; the right value is 1."
    versions: ["2.10.0"]
    op: Gelu
    case: [tanh_large, large]
    dtype: float32
    direction: backward

  - reason: The gradient of pow at 0 to the power 0 multiplies 0 by infinity.
    example: "The base's gradient at 0 to the power 0 is NaN; the right value is 0."
    versions: ["2.10.0"]
    op: Pow
    case: zero_base
    direction: backward

  - reason: Softplus turns NaN into infinity.
    example: "Softplus of 33 float32 NaNs gives inf; the right value is NaN."
    versions: ["2.10.0"]
    depends_on_processor: true
    op: Softplus
    case: non_finite

  - reason: For float64 these kernels compute in float32, or with constants of about that precision.
    example: "Celu of float64 0.1 gives 0.10000000149, and Softplus of 0 gives 0.6931470037; the right values are 0.1 and 0.6931471806."
    versions: ["2.10.0"]
    dtype: float64
    checks:
      - op: [Celu, Mish, Softplus]
        case: [ordinary, attributes, tails, past_exp_overflow, non_finite, zeros, small, subnormal, large]
      - op: LogSoftmax
        case: [each_axis, long, nearly_uniform, needs_a_shift, rows_far_apart, wide_spread, masked, wholly_masked,
               limits, flattened]
      - {op: [Gelu, GeGLU], params: {approximate: tanh}}
      - {op: Gelu, case: [tanh, tanh_large, tanh_non_finite]}
      - {op: GeGLU, case: attributes}
