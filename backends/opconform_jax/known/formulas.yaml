known:
  - reason: These gradients square an input, and are wrong once the square overflows or underflows.
    example: "The gradient of Asinh at float32 1e20 is 0; the right value is 1e-20."
    versions: ["0.10.2"]
    direction: backward
    checks:
      - {op: [Acosh, Asinh, Softsign], case: large}
      - {op: Asinh, case: asinh_grad_large}
      - {op: Div, case: extreme_divisor}

  - reason: The gradients of Gelu and Mish are wrong for very large inputs.
    example: "The gradient of the tanh form of Gelu at float32 1e30 is NaN; the right value is 1."
    versions: ["0.10.2"]
    direction: backward
    checks:
      - {op: Gelu, case: tanh_large}
      - {op: Gelu, case: large, dtype: float32}
      - {op: Mish, case: large}

  - reason: The gradient of pow at 0 to the power 0 multiplies 0 by infinity.
    example: "The base's gradient at 0 to the power 0 is NaN; the right value is 0."
    versions: ["0.10.2"]
    op: Pow
    case: zero_base
    direction: backward

  - reason: XLA's float64 log1p, which atanh uses, is tens of ULP off near -0.41.
    example: "Log1p of a float64 near -0.403 gives -0.5157003247982256; the right value is -0.5157003247982324."
    versions: ["0.10.2"]
    depends_on_processor: true
    op: [Log1p, Atanh]
    dtype: float64
    direction: forward

  - reason: sinh and cosh lose digits for large inputs, as exp(x - log 2) does.
    example: "Cosh of a float64 near 709.8 gives 9.054204815152844e307; the right value is 9.054204815152345e307."
    versions: ["0.10.2"]
    depends_on_processor: true
    op: [Sinh, Cosh]
    case: [near_overflow_single, near_overflow_double]
    dtype: [float32, float64]
    direction: forward

  - reason: In a scatter by maximum or minimum, a losing element's gradient is a rounding residue, not 0.
    example: "float64 0 overwritten by the maximum of 1 to 6, with upstream 1, has the gradient 1.1e-16; the right value is 0."
    versions: ["0.10.2"]
    depends_on_processor: true
    op: [ScatterND, GatherND+Mul+ScatterND]
    params: {reduction: [max, min]}
    direction: backward

  - reason: Outside jit, the gradient of a long cumlogsumexp compiles many kernels for each level of its scan.
    example: "The gradient of LogCumSumExp over some 4,000 elements was still compiling after 60 s on a busy core."
    versions: ["0.10.2"]
    status: timeout
    depends_on_processor: true
    op: LogCumSumExp
    case: long
    direction: backward
