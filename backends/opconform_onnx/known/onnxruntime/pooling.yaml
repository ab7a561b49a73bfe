known:
  - reason: Some max pool kernels start from the lowest finite number, which then beats -inf.
    example: "MaxPool of [-inf, -inf] gives -3.4028235e38; the right value is -inf."
    versions: ["1.32.0"]
    status: fail
    dtype: float32
    checks:
      - {op: MaxPool, case: maxpool_neginf}
      - {op: GlobalMaxPool, case: negative_infinity}

  - reason: Some max pool kernels start from the lowest finite number, and the shape decides which one runs.
    example: "MaxPool of [1, 16, 4, 4], all -inf, kernel_shape [2, 2], gives -3.4028235e38; the right value is -inf."
    versions: ["1.32.0"]
    status: fail
    depends_on_processor: true
    op: MaxPool
    case: negative_infinity
    dtype: float32

  - reason: The pools work out SAME's padding from the kernel without its dilation, so the result is too short.
    example: >-
      MaxPool of [1, 2, 3, 4, 5], kernel_shape [2], dilations [2], SAME_UPPER gives [3, 4, 5, 4]; the right value is
      [2, 3, 4, 5, 4].
    versions: ["1.32.0"]
    status: fail
    checks:
      - {op: MaxPool, case: maxpool_same_dilated}
      - {op: [MaxPool, LpPool], case: same_dilated}
      - {op: AveragePool, case: same_dilated, direction: forward}

  - reason: The pools apply ceil_mode to auto_pad VALID, whose size the specification gives alike with and without it.
    example: "MaxPool of [1, 2, 3, 4], kernel_shape [3], strides [2] gives [3, 4]; the right value is [3]."
    versions: ["1.32.0"]
    status: fail
    case: auto_pad_with_ceil_mode
    params: {auto_pad: VALID}
    checks:
      - {op: [MaxPool, LpPool]}
      - {op: AveragePool, direction: forward}

  - reason: With SAME and a stride above the kernel, MaxPool works out a negative padding and rejects it.
    example: "X [1, 2], kernel_shape [1], strides [2], SAME_UPPER raises; the right value is [1]."
    versions: ["1.32.0"]
    status: fail
    op: MaxPool
    case: same_with_gaps

  - reason: MaxPool requires pads below the kernel's size, not below its dilated span.
    example: "X [1, 2, 3, 4], kernel_shape [2], dilations [3], pads [2, 2] raises; the right value is [2, 3, 4, 2, 3]."
    versions: ["1.32.0"]
    status: fail
    op: MaxPool
    case: pads_beyond_kernel

  - reason: The p-norm pools add unscaled powers, which overflow or underflow where the norm does not.
    example: "LpPool of float32 [3e25, 4e25] gives inf; the right value is 5e25."
    versions: ["1.32.0"]
    status: fail
    op: [LpPool, GlobalLpPool]
    case: extreme_magnitudes
