format: 1
known:
  - reason: AveragePoolGrad leaves out attributes that the forward pass honours, such as `auto_pad` and `dilations`.
    example: float32 AveragePool with kernel_shape [2, 1], auto_pad SAME_LOWER, on X = [1, 1] of shape [1, 1, 2, 1],
      gives 1.5 in grad(X); the right value is 0.5.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    op: AveragePool
    case: [all_attributes, attributes_by_rank, auto_pad, auto_pad_with_ceil_mode, counted_auto_pad, ranks,
      same_dilated]
    dtype: float32
    direction: backward
    symptom: wrong
    max_error: 13.0
    witness:
      op: AveragePool
      attrs: {kernel_shape: [2, 1], auto_pad: SAME_LOWER}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 2, 1], values: [1.0]}
      backward:
        upstream: {values: [1.0]}
    gives: [1.5, 0.5]

  - reason: MaxPoolGrad reads the indices as row-major, whatever `storage_order` says.
    example: float32 MaxPool with kernel_shape [1, 1, 2], storage_order 1, on X = [0, 1, 0, 1] of shape [1, 1, 1, 2, 2],
      gives 1 in grad(X); the right value is 0.
    kind: fault
    versions: ["1.19.2"]
    op: MaxPool
    case: [indices, indices_by_rank]
    dtype: float32
    direction: backward
    symptom: wrong
    max_error: 6.7
    max_share: 0.8
    witness:
      op: MaxPool
      attrs: {kernel_shape: [1, 1, 2], storage_order: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 2, 2], values: [0.0, 1.0]}
      backward:
        upstream: {values: [1.0]}
    gives: [1.0, 0.0]

  - reason: The pools work out SAME's padding from the kernel without its dilation, so the result is too short.
    example: float32 MaxPool with kernel_shape [2], dilations [2], auto_pad SAME_UPPER, on X = [1] of shape [1, 1, 1],
      gives Y the shape [1, 1, 0]; the right one is [1, 1, 1].
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: MaxPool, case: [maxpool_same_dilated, same_dilated], dtype: float32, direction: forward,
         symptom: shape}
      - {op: AveragePool, case: same_dilated, dtype: float32, direction: forward, symptom: shape}
      - {op: LpPool, case: same_dilated, dtype: float32, direction: forward, symptom: shape}
      - {op: MaxPool, case: same_dilated, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: MaxPool
      attrs: {kernel_shape: [2], dilations: [2], auto_pad: SAME_UPPER}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
      backward: false

  - reason: With `ceil_mode`, the pools keep a last window that starts in the padding.
    example: float32 AveragePool with kernel_shape [2, 2], strides [1, 2], pads [1, 1, 1, 1], on X = [1] of shape [1, 1,
      1, 1], gives Y the shape [1, 1, 2, 2]; the right one is [1, 1, 2, 1].
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: AveragePool, case: ceil_mode, dtype: float32, direction: forward, symptom: shape}
      - {op: LpPool, case: ceil_mode, dtype: float32, direction: forward, symptom: shape}
      - {op: MaxPool, case: ceil_mode, dtype: float32, direction: forward, symptom: shape}
      - {op: MaxPool, case: ceil_mode, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: AveragePool
      attrs: {kernel_shape: [2, 2], strides: [1, 2], pads: [1, 1, 1, 1], ceil_mode: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
      backward: false

  - reason: MaxPool requires pads below the kernel's size, not below its dilated span.
    example: float32 MaxPool with kernel_shape [2], dilations [2], pads [1, 2], on X = [1, 1] of shape [1, 1, 2], raises
      an error.
    kind: fault
    versions: ["1.19.2"]
    op: MaxPool
    case: pads_beyond_kernel
    dtype: float32
    symptom: rejected
    witness:
      op: MaxPool
      attrs: {kernel_shape: [2], dilations: [2], pads: [1, 2]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 2], values: [1.0]}
      backward: false

  - reason: The p-norm pools add unscaled powers, which overflow or underflow where the norm does not.
    example: float32 GlobalLpPool, on X = [1e-26] of shape [1, 1, 1], gives 0 in Y; the right value is 1e-26.
    kind: undecided
    versions: ["1.19.2"]
    checks:
      - {op: GlobalLpPool, case: extreme_magnitudes, dtype: float32, direction: forward, symptom: wrong,
         max_error: 1.5}
      - {op: LpPool, case: extreme_magnitudes, dtype: float32, direction: forward, symptom: wrong,
         max_error: 1.5}
      - {op: GlobalLpPool, case: extreme_magnitudes, dtype: float32, direction: forward, symptom: non-finite}
      - {op: LpPool, case: extreme_magnitudes, dtype: float32, direction: forward, symptom: non-finite}
    witness:
      op: GlobalLpPool
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1e-26]}
      backward: false
    gives: 0.0

  - reason: The max pools start from the lowest finite number, which then beats -inf.
    example: float32 MaxPool with kernel_shape [1], on X = [-inf] of shape [1, 1, 1], gives -3.40282347e+38 in Y; the
      right value is -inf.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: MaxPool, case: [maxpool_neginf, negative_infinity], dtype: [float32, float64], direction: forward,
         symptom: [non-finite, wrong], max_error: 1.5}
      - {op: GlobalMaxPool, case: negative_infinity, dtype: float32, direction: forward, symptom: non-finite}
    witness:
      op: MaxPool
      attrs: {kernel_shape: [1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [-.inf]}
      backward: false
    gives: -3.4028e+38
