known:
  - reason: lp_pool multiplies a window's mean by the whole kernel's size, even where ceil_mode cuts the window short.
    example: "[3, 4, 5], kernel_shape [2], strides [2], ceil_mode gives [5, 7.07]; the right value is [5, 5]."
    versions: ["2.13.0"]
    status: fail
    op: LpPool
    checks:
      - {case: all_attributes, params: {p: 4}}
      - {case: ceil_mode, params: {kernel: [[3, 2]]}}

  - reason: lp_pool and vector_norm add unscaled powers, which overflow or underflow where the norm does not.
    example: "float32 [3e25, 4e25] gives inf; the right value is 5e25."
    versions: ["2.13.0"]
    status: fail
    op: [LpPool, GlobalLpPool]
    case: extreme_magnitudes

  - reason: avg_pool and max_pool add up each element's gradient in the tensor's own 16-bit type.
    example: "In bfloat16, an element that gets 1 from each of 300 windows has gradient 256; the right value is 300."
    versions: ["2.13.0"]
    status: fail
    op: [AveragePool, MaxPool]
    case: many_windows
    dtype: [float16, bfloat16]
    direction: backward
