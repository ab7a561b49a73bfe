known:
  - reason: The gradient of reciprocal squares the result in its own dtype before scaling it, and overflows.
    example: "A float16 gradient of Reciprocal is -inf where the right value is -31220."
    kind: fault
    versions: ["2.10.0"]
    op: Reciprocal
    case: square_of_the_reciprocal_overflows
    dtype: float16
    direction: backward
    symptom: non-finite
    witness:
      op: Reciprocal
      dtypes: [float16]
      inputs: {X: {values: [0.002]}}
      backward: {upstream: {values: [0.125]}}
    gives: -.inf

  - reason: Division ignores the sign of a zero divisor. The gradient of log is such a division.
    example: "float32 1 / -0 gives inf; the right value is -inf."
    kind: fault
    versions: ["2.10.0"]
    symptom: non-finite
    checks:
      - {op: Div+Div, case: constants_that_compare_equal}
      - {op: Log, case: zeros, direction: backward}
    witness: {op: Div, dtypes: [float32], inputs: {A: {values: [1]}, B: {values: [-0.0]}}, backward: false}
    gives: .inf

  - reason: Integer division lets the processor trap on the lowest integer by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an exception would do."
    kind: fault
    versions: ["2.10.0"]
    depends_on_processor: true
    op: Div
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]
    symptom: crash
    witness: {op: Div, dtypes: [int32], inputs: {A: {values: [-2147483648]}, B: {values: [-1]}}}

  - reason: Truncating division and pow take integers through float64.
    example: "int64 9007199254740993 / 1 gives 9007199254740992."
    kind: fault
    versions: ["2.10.0"]
    dtype: [int64, uint64]
    checks:
      - {op: Div, case: large_integers, symptom: imprecise, max_error: 1e-15}
      - {op: Pow, case: integers_past_2_to_the_53, symptom: wrong, max_error: 3, max_share: 0.43}
    witness: {op: Div, dtypes: [int64], inputs: {A: {values: [9007199254740993]}, B: {values: [1]}}}
    gives: 9007199254740992

  - reason: The gradient of Gelu is NaN for inputs so large that a step overflows.
    example: "That of the tanh form at float32 1e30 is NaN; the right value is 1."
    kind: fault
    versions: ["2.10.0"]
    op: Gelu
    case: [tanh_large, large]
    dtype: float32
    direction: backward
    symptom: non-finite
    max_share: 0.26
    witness:
      op: Gelu
      attrs: {approximate: tanh}
      dtypes: [float32]
      inputs: {X: {values: [1e+30]}}
      backward: {upstream: {values: [1]}}
    gives: .nan

  - reason: The gradient of pow at 0 to the power 0 multiplies 0 by infinity.
    example: "The base's gradient at 0 to the power 0 is NaN; the right value is 0."
    kind: fault
    versions: ["2.10.0"]
    op: Pow
    case: zero_base
    direction: backward
    symptom: non-finite
    max_share: 0.23
    witness:
      op: Pow
      dtypes: [float32]
      inputs: {X: {values: [0]}, Y: {values: [0]}}
      backward: {wrt: [X], upstream: {values: [1]}}
    gives: .nan

  - reason: Softplus turns NaN into infinity.
    example: "Softplus of 33 float32 NaNs gives inf; the right value is NaN."
    kind: fault
    versions: ["2.10.0"]
    depends_on_processor: true
    op: Softplus
    case: non_finite
    symptom: non-finite
    max_share: 0.17
    witness: {op: Softplus, dtypes: [float32], inputs: {X: {shape: [33], values: [.nan]}}, backward: false}
    gives: .inf

  - reason: For float64 these kernels compute in float32, or with constants of about that precision.
    example: "Celu of float64 0.1 gives 0.10000000149, and Softplus of 0 gives 0.6931470037; the right values are 0.1 and 0.6931471806."
    kind: fault
    versions: ["2.10.0"]
    dtype: float64
    checks:
      - {op: Celu, case: activations, symptom: imprecise, max_error: 1.7e-07}
      - {op: LogSoftmax, case: activations, symptom: imprecise, max_error: 2.2e-06}
      - {op: Mish, case: activations, symptom: imprecise, max_error: 6.9e-06}
      - {op: Softplus, case: activations, symptom: imprecise, max_error: 4.0e-06}
      - {op: Gelu, case: tanh_form, symptom: imprecise, max_error: 1.8e-11}
      - {op: [Celu, Mish, Softplus], case: [ordinary, attributes, tails, past_exp_overflow, non_finite, zeros,
         small, subnormal, large], symptom: [non-finite, imprecise], max_error: 3.8e-5, max_share: 0.35}
      - {op: LogSoftmax, case: [each_axis, long, nearly_uniform, needs_a_shift, rows_far_apart, wide_spread, masked,
         wholly_masked, limits, flattened], symptom: [non-finite, imprecise], max_error: 0.00035}
      - {op: [Gelu, GeGLU], params: {approximate: tanh}, symptom: imprecise, max_error: 0.00035}
      - {op: Gelu, case: [tanh, tanh_large, tanh_non_finite], symptom: [non-finite, imprecise], max_error: 3.8e-5,
         max_share: 0.35}
      - {op: GeGLU, case: attributes, symptom: imprecise, max_error: 4.4e-5}
      - {op: com.microsoft.FastGelu, symptom: imprecise, max_error: 1.0e-9}
    witness: {op: Celu, dtypes: [float64], inputs: {X: {values: [0.1]}}, backward: false}
    gives: 0.1
