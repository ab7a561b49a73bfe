known:
  - reason: These gradients square an input, and are wrong once the square overflows or underflows.
    example: "The gradient of Asinh at float32 1e20 is 0; the right value is 1e-20."
    kind: fault
    versions: ["0.10.2"]
    direction: backward
    checks:
      - {op: [Acosh, Asinh, Softsign], case: large, symptom: [wrong, imprecise], max_error: 0.15, max_share: 0.14}
      - {op: Asinh, case: asinh_grad_large, symptom: wrong, max_error: 1.5}
      - {op: Div, case: extreme_divisor, symptom: [non-finite, wrong], max_error: 1.5}
    witness: {op: Asinh, dtypes: [float32], inputs: {input: {values: [1e+20]}}, backward: {upstream: {values: [1]}}}
    gives: 0

  - reason: The gradients of Gelu and Mish are wrong for very large inputs.
    example: "The gradient of the tanh form of Gelu at float32 1e30 is NaN; the right value is 1."
    kind: fault
    versions: ["0.10.2"]
    direction: backward
    checks:
      - {op: Gelu, case: tanh_large, symptom: [non-finite, wrong], max_error: 0.14, max_share: 0.3}
      - {op: Gelu, case: large, dtype: float32, symptom: non-finite, max_share: 0.073}
      - {op: Mish, case: large, symptom: non-finite, max_share: 0.073}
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
    versions: ["0.10.2"]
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

  - reason: XLA's float64 log1p, which atanh uses, is tens of ULP off near -0.41.
    example: "Log1p of a float64 near -0.403 gives -0.5157003247982256; the right value is -0.5157003247982324."
    kind: fault
    versions: ["0.10.2"]
    depends_on_processor: true
    op: [Log1p, Atanh]
    dtype: float64
    direction: forward
    symptom: imprecise
    max_error: 4.4e-14
    witness: {op: Atanh, dtypes: [float64], inputs: {input: {values: [-0.4]}}, backward: false}

  - reason: sinh and cosh lose digits for large inputs, as exp(x - log 2) does.
    example: "Cosh of a float64 near 709.8 gives 9.054204815152844e307; the right value is 9.054204815152345e307."
    kind: fault
    versions: ["0.10.2"]
    depends_on_processor: true
    op: [Sinh, Cosh]
    case: [near_overflow_single, near_overflow_double]
    dtype: [float32, float64]
    direction: forward
    symptom: imprecise
    max_error: 5.8e-6
    witness: {op: Cosh, dtypes: [float32], inputs: {input: {values: [80, 88]}}, backward: false}

  - reason: In a scatter by maximum or minimum, a losing element's gradient is a rounding residue, not 0.
    example: "float64 0 overwritten by the maximum of 1 to 6, with upstream 1, has the gradient 1.1e-16; the right value is 0."
    kind: fault
    versions: ["0.10.2"]
    depends_on_processor: true
    op: [ScatterND, GatherND+Mul+ScatterND]
    params: {reduction: [max, min]}
    direction: backward
    symptom: imprecise
    max_error: 0.032
    witness:
      dtypes: [float32]
      inputs:
        nodes: {shape: [1, 1], values: [1]}
        targets: {shape: [6, 1], values: [0, 0, 0, 0, 0, 0]}
        messages: {shape: [6, 1], values: [2]}
      graph:
        - {op: ScatterND, in: [nodes, targets, messages], out: [y], attrs: {reduction: max}}
      backward: {wrt: [nodes]}

  - reason: Outside jit, the gradient of a long cumlogsumexp compiles many kernels for each level of its scan.
    example: "The gradient of LogCumSumExp over some 4,000 elements was still compiling after 60 s on a busy core."
    kind: fault
    versions: ["0.10.2"]
    depends_on_processor: true
    op: LogCumSumExp
    case: long
    direction: backward
    symptom: timeout
    witness:
      op: LogCumSumExp
      attrs: {axis: 0}
      dtypes: [float32]
      inputs: {X: {shape: [4099], values: [1]}}
      backward: {upstream: {values: [1]}}

  - reason: A depthwise convolution's gradient takes memory by the square of the channels.
    example: 65,537 channels of two elements ask for 69 GB.
    kind: undecided
    versions: ["0.10.2"]
    depends_on_processor: true
    checks:
      - {op: CausalConvWithState, case: causal_convolution, direction: backward, dtype: float32, symptom: rejected}
    witness: {op: CausalConvWithState, inputs: [{shape: [1, 65537, 2], values: [1]}, {shape: [65537, 1, 2], values: [1]}]}
