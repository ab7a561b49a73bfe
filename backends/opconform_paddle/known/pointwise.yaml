known:
  - reason: The gradients of asinh and acosh square the input, and are 0 or NaN once that overflows.
    example: "The gradient of Asinh at float32 1e20 is 0; the right value is 1e-20."
    kind: fault
    versions: ["3.3.1"]
    op: [Acosh, Asinh]
    case: [large, asinh_grad_large]
    dtype: [float32, float64]
    direction: backward
    symptom: [non-finite, wrong, imprecise]
    max_error: 1.5
    witness: {op: Asinh, dtypes: [float32], inputs: {input: {values: [1e+20]}}, backward: {upstream: {values: [1]}}}
    gives: 0

  - reason: Celu's gradient masks exp(x) by multiplying, so it is NaN where that overflows.
    example: "The gradient of Celu at float32 100 is NaN; the right value is 1."
    kind: fault
    versions: ["3.3.1"]
    op: Celu
    case: [past_exp_overflow, large]
    dtype: [float32, float64]
    direction: backward
    symptom: non-finite
    max_share: 0.28
    witness: {op: Celu, dtypes: [float32], inputs: {X: {values: [100]}}, backward: {upstream: {values: [1]}}}
    gives: .nan

  - reason: clip rejects a lower bound above the upper one, where ONNX gives the upper one.
    example: "Clip with min 0.5 and max -0.5 raises InvalidArgument; the right value is -0.5."
    kind: deliberate
    versions: ["3.3.1"]
    symptom: rejected
    checks:
      - {op: Clip, case: min_above_max}
      - {op: Conv+Clip, case: conv_clip, params: {low: 2, high: 1}}
    witness:
      op: Clip
      dtypes: [float32]
      inputs: {input: {values: [1]}, min: {shape: [], values: [0.5]}, max: {shape: [], values: [-0.5]}}
      backward: false

  - reason: Integer division lets the processor trap on the lowest integer by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an exception would do."
    kind: fault
    versions: ["3.3.1"]
    depends_on_processor: true
    op: [Div, Mod]
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]
    symptom: crash
    witness: {op: Div, dtypes: [int32], inputs: {A: {values: [-2147483648]}, B: {values: [-1]}}}

  - reason: equal takes floats that are less than about 1e-15 apart for equal.
    example: "Equal of float32 0 and 1e-16 gives true; the right value is false."
    kind: fault
    versions: ["3.3.1"]
    op: Equal
    case: [neighbours, edge_values]
    dtype: [bfloat16, float32, float64]
    symptom: wrong
    max_error: 1.5
    max_share: 0.48
    witness: {op: Equal, dtypes: [float32], inputs: {A: {values: [0]}, B: {values: [1e-16]}}}
    gives: 1

  - reason: The gradient of the tanh form of Gelu is NaN once a power of x overflows.
    example: "The gradient at float32 1e30 is NaN; the right value is 1."
    kind: fault
    versions: ["3.3.1"]
    op: Gelu
    case: tanh_large
    dtype: [float32, float64]
    direction: backward
    symptom: non-finite
    max_share: 0.28
    witness:
      op: Gelu
      attrs: {approximate: tanh}
      dtypes: [float32]
      inputs: {X: {values: [1e+30]}}
      backward: {upstream: {values: [1]}}
    gives: .nan

  - reason: hardswish multiplies by up to 6 before it divides by 6, and overflows in between.
    example: "HardSwish of float32 1e38 gives inf; the right value is 1e38."
    kind: fault
    versions: ["3.3.1"]
    op: HardSwish
    case: large
    dtype: [float32, float64]
    symptom: non-finite
    max_share: 0.14
    witness: {op: HardSwish, dtypes: [float32], inputs: {X: {values: [1e+38]}}, backward: false}
    gives: .inf

  - reason: Integer pow goes through float64.
    example: "int64 3 to the power 39 gives 4052555153018976256; the right value is 4052555153018976267."
    kind: fault
    versions: ["3.3.1"]
    op: Pow
    case: integers_past_2_to_the_53
    dtype: int64
    symptom: wrong
    max_error: 3
    max_share: 0.43
    witness: {op: Pow, dtypes: [int64], inputs: {X: {values: [3]}, Y: {values: [39]}}}
    gives: 4052555153018976256

  - reason: Selu's gradient rounds the product of its two constants to float32.
    example: "The gradient at float64 -1 is 0.646768576; the right value is 0.646768603."
    kind: fault
    versions: ["3.3.1"]
    op: Selu
    case: [ordinary, tails, past_exp_overflow, zeros, small, large]
    dtype: float64
    direction: backward
    symptom: imprecise
    max_error: 4.1e-6
    witness: {op: Selu, dtypes: [float64], inputs: {X: {values: [-1]}}, backward: {upstream: {values: [1]}}}
    gives: 0.64676858

  - reason: hardshrink keeps an element that equals the threshold, which its own formula sets to 0.
    example: "Shrink of 0.5 with lambd 0.5 gives 0.5; the right value is 0."
    kind: fault
    versions: ["3.3.1"]
    op: Shrink
    case: at_the_threshold
    dtype: [float32, float64]
    direction: forward
    symptom: wrong
    max_error: 0.98
    max_share: 0.23
    witness: {op: Shrink, dtypes: [float32], inputs: {input: {values: [0.5]}}, backward: false}
    gives: 0.5

  - reason: The vector kernel of float32 sqrt is wrong for infinity and for subnormals.
    example: "Sqrt of 9 float32 infinities gives NaN in the first 8; the right value is inf."
    kind: fault
    versions: ["3.3.1"]
    depends_on_processor: true
    checks:
      - {op: Sqrt, case: [non_finite, subnormal], max_share: 0.3}
      - {op: ReduceL2, case: infinities, direction: forward, max_share: 0.85}
    dtype: [float16, float32]
    symptom: [non-finite, wrong, imprecise]
    max_error: 0.1
    witness: {op: Sqrt, dtypes: [float32], inputs: {X: {shape: [33], values: [.inf]}}, backward: false}
    gives: .nan

  - reason: The gradient of swish cancels to 0 for large inputs.
    example: "The gradient at float32 1e8 is 0; the right value is 1."
    kind: fault
    versions: ["3.3.1"]
    op: [Swish, SwiGLU]
    case: large
    dtype: [float32, float64]
    direction: backward
    symptom: wrong
    max_error: 1.5
    max_share: 0.14
    witness: {op: Swish, dtypes: [float32], inputs: {X: {values: [100000000]}}, backward: {upstream: {values: [1]}}}
    gives: 0

  - reason: thresholded_relu gives NaN for -inf and NaN, as if it masked by multiplying.
    example: "ThresholdedRelu of -inf gives NaN; the right value is 0."
    kind: fault
    versions: ["3.3.1"]
    op: ThresholdedRelu
    case: non_finite
    dtype: [float32, float64]
    symptom: non-finite
    max_share: 0.19
    witness: {op: ThresholdedRelu, dtypes: [float32], inputs: {X: {values: [-.inf]}}, backward: false}
    gives: .nan

  - reason: A cast to float16 turns numbers from about 1e-27 to 1e-24 into 2^64 times their value.
    example: "Cast of float32 1e-24 to float16 gives 1.84e-5; the right value is 0."
    kind: fault
    versions: ["3.3.1"]
    depends_on_processor: true
    checks:
      - {op: GeGLU, case: tails, dtype: float16, direction: backward, symptom: imprecise, max_error: 0.014}
      - {op: Cast, case: far_below_float16, symptom: [wrong, imprecise], max_error: 2.8e+16, max_share: 0.33}
    witness: {op: Cast, attrs: {to: float16}, dtypes: [float32], inputs: {input: {values: [1e-24]}}, backward: false}
    gives: 1.84e-5
