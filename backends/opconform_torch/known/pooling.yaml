known:
  - reason: lp_pool multiplies a window's mean by the whole kernel's size, even where ceil_mode cuts the window short.
    example: "[3, 4, 5], kernel_shape [2], strides [2], ceil_mode gives [5, 7.07]; the right value is [5, 5]."
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    op: LpPool
    symptom: wrong
    checks:
      - {case: all_attributes, params: {p: 4}, max_error: 250, max_share: 0.55}
      - {case: ceil_mode, params: {kernel: [[3, 2]]}, max_error: 17, max_share: 0.8}
    witness:
      op: LpPool
      attrs: {kernel_shape: [2], strides: [2], ceil_mode: 1}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 3], values: [3, 4, 5]}}
      backward: false
    gives: 7.071068

  - reason: lp_pool and vector_norm add unscaled powers, which overflow or underflow where the norm does not.
    example: "float32 [3e25, 4e25] gives inf; the right value is 5e25."
    kind: deliberate
    versions: ["2.13.0"]
    op: [LpPool, GlobalLpPool]
    checks:
      - {case: extreme_magnitudes, symptom: [non-finite, wrong], max_error: 1.5}
      - {dtype: float16, direction: backward, symptom: [wrong, imprecise], max_error: 0.01}
    witness:
      op: LpPool
      attrs: {kernel_shape: [2]}
      dtypes: [float32]
      inputs: {X: {shape: [1, 2, 2], values: [3e+25, 4e+25, 3, 4]}}
      backward: false
    gives: .inf

  - reason: avg_pool and max_pool add up each element's gradient in the tensor's own 16-bit type.
    example: "In bfloat16, an element that gets 1 from each of 300 windows has gradient 256; the right value is 300."
    kind: undecided
    versions: ["2.13.0"]
    op: [AveragePool, MaxPool]
    dtype: [float16, bfloat16]
    direction: backward
    checks:
      - {case: many_windows, symptom: [wrong, imprecise], max_error: 0.25, max_share: 0.83}
      - {symptom: imprecise, max_error: 0.016}
    witness:
      op: AveragePool
      attrs: {kernel_shape: [300]}
      dtypes: [bfloat16]
      inputs: {X: {shape: [1, 1, 599], values: [1]}}
      backward: {upstream: {values: [300]}}
    gives: 256
