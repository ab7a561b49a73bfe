known:
  - reason: Some max pool kernels start from the lowest finite number, which then beats -inf.
    example: "MaxPool of [-inf, -inf] gives -3.4028235e38; the right value is -inf."
    kind: fault
    versions: ["1.32.0"]
    dtype: float32
    symptom: non-finite
    checks:
      - {op: MaxPool, case: maxpool_neginf}
      - {op: GlobalMaxPool, case: negative_infinity}
      - {op: MaxPool, case: negative_infinity}
    witness:
      op: GlobalMaxPool
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2], values: [-.inf, -.inf]}}
      backward: false
    gives: -3.4028235e+38

  - reason: The pools work out SAME's padding from the kernel without its dilation, so the result is too short.
    example: >-
      MaxPool of [1, 2, 3, 4, 5], kernel_shape [2], dilations [2], SAME_UPPER gives [3, 4, 5, 4]; the right value is
      [2, 3, 4, 5, 4].
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    checks:
      - {op: MaxPool, case: maxpool_same_dilated, symptom: shape}
      - {op: [MaxPool, LpPool], case: same_dilated, symptom: [rejected, shape]}
      - {op: AveragePool, case: same_dilated, direction: forward, symptom: shape}
    witness:
      op: MaxPool
      attrs: {kernel_shape: [2], dilations: [2], auto_pad: SAME_UPPER}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 5], values: [1, 2, 3, 4, 5]}}
      backward: false

  - reason: With SAME and a stride above the kernel, MaxPool works out a negative padding and rejects it.
    example: "X [1, 2], kernel_shape [1], strides [2], SAME_UPPER raises; the right value is [1]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: MaxPool
    case: same_with_gaps
    symptom: rejected
    witness:
      op: MaxPool
      attrs: {kernel_shape: [1], strides: [2], auto_pad: SAME_UPPER}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2], values: [1, 2]}}
      backward: false

  - reason: MaxPool requires pads below the kernel's size, not below its dilated span.
    example: "X [1, 2, 3, 4], kernel_shape [2], dilations [3], pads [2, 2] raises; the right value is [2, 3, 4, 2, 3]."
    kind: fault
    versions: ["1.32.0"]
    op: MaxPool
    case: pads_beyond_kernel
    symptom: rejected
    witness:
      op: MaxPool
      attrs: {kernel_shape: [2], dilations: [3], pads: [2, 2]}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 4], values: [1, 2, 3, 4]}}
      backward: false

  - reason: The p-norm pools add unscaled powers, which overflow or underflow where the norm does not.
    example: "LpPool of float32 [3e25, 4e25] gives inf; the right value is 5e25."
    kind: undecided
    versions: ["1.32.0"]
    op: [LpPool, GlobalLpPool]
    case: extreme_magnitudes
    symptom: [non-finite, wrong]
    max_error: 1.5
    witness:
      op: LpPool
      attrs: {kernel_shape: [2]}
      dtypes: [float32]
      inputs: {X: {shape: [1, 2, 2], values: [3e+25, 4e+25, 3, 4]}}
      backward: false
    gives: .inf
