known:
  - reason: The gradients of asinh and acosh square the input, and are 0 or NaN once that overflows.
    example: "The gradient of Asinh at float32 1e20 is 0; the right value is 1e-20."
    versions: ["3.3.1"]
    op: [Acosh, Asinh]
    case: [large, asinh_grad_large]
    dtype: [float32, float64]
    direction: backward

  - reason: Celu's gradient masks exp(x) by multiplying, so it is NaN where that overflows.
    example: "The gradient of Celu at float32 100 is NaN; the right value is 1."
    versions: ["3.3.1"]
    op: Celu
    case: [past_exp_overflow, large]
    dtype: [float32, float64]
    direction: backward

  - reason: clip rejects a lower bound above the upper one, where ONNX gives the upper one.
    example: "Clip with min 0.5 and max -0.5 raises InvalidArgument; the right value is -0.5."
    versions: ["3.3.1"]
    checks:
      - {op: Clip, case: min_above_max}
      - {op: Conv+Clip, case: conv_clip, params: {low: 2, high: 1}}

  - reason: Integer division lets the processor trap on the lowest integer by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an exception would do."
    versions: ["3.3.1"]
    status: crash
    depends_on_processor: true
    op: [Div, Mod]
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]

  - reason: equal takes floats that are less than about 1e-15 apart for equal.
    example: "Equal of float32 0 and 1e-16 gives true; the right value is false."
    versions: ["3.3.1"]
    op: Equal
    case: [neighbours, edge_values]
    dtype: [bfloat16, float32, float64]

  - reason: The gradient of the tanh form of Gelu is NaN once a power of x overflows.
    example: "The gradient at float32 1e30 is NaN; the right value is 1."
    versions: ["3.3.1"]
    op: Gelu
    case: tanh_large
    dtype: [float32, float64]
    direction: backward

  - reason: hardswish multiplies by up to 6 before it divides by 6, and overflows in between.
    example: "HardSwish of float32 1e38 gives inf; the right value is 1e38."
    versions: ["3.3.1"]
    op: HardSwish
    case: large
    dtype: [float32, float64]

  - reason: Integer pow goes through float64.
    example: "int64 3 to the power 39 gives 4052555153018976256; the right value is 4052555153018976267."
    versions: ["3.3.1"]
    op: Pow
    case: integers_past_2_to_the_53
    dtype: int64

  - reason: Selu's gradient rounds the product of its two constants to float32.
    example: "The gradient at float64 -1 is 0.646768576; the right value is 0.646768603."
    versions: ["3.3.1"]
    op: Selu
    case: [ordinary, tails, past_exp_overflow, zeros, small, large]
    dtype: float64
    direction: backward

  - reason: hardshrink keeps an element that equals the threshold, which its own formula sets to 0.
    example: "Shrink of 0.5 with lambd 0.5 gives 0.5; the right value is 0."
    versions: ["3.3.1"]
    op: Shrink
    case: at_the_threshold
    dtype: [float32, float64]
    direction: forward

  - reason: The vector kernel of float32 sqrt is wrong for infinity and for subnormals.
    example: "Sqrt of 9 float32 infinities gives NaN in the first 8; the right value is inf."
    versions: ["3.3.1"]
    depends_on_processor: true
    op: [Sqrt, ReduceL2]
    case: [non_finite, subnormal, infinities]
    dtype: [float16, float32]

  - reason: The gradient of swish cancels to 0 for large inputs.
    example: "The gradient at float32 1e8 is 0; the right value is 1."
    versions: ["3.3.1"]
    op: [Swish, SwiGLU]
    case: large
    dtype: [float32, float64]
    direction: backward

  - reason: thresholded_relu gives NaN for -inf and NaN, as if it masked by multiplying.
    example: "ThresholdedRelu of -inf gives NaN; the right value is 0."
    versions: ["3.3.1"]
    op: ThresholdedRelu
    case: non_finite
    dtype: [float32, float64]

  - reason: A cast to float16 turns numbers from about 1e-27 to 1e-24 into 2^64 times their value.
    example: "Cast of float32 1e-24 to float16 gives 1.84e-5; the right value is 0."
    versions: ["3.3.1"]
    depends_on_processor: true
    checks:
      - {op: GeGLU, case: tails, dtype: float16, direction: backward}
      - {op: Cast, case: far_below_float16}
