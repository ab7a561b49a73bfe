op: LpPool
cases:
  - name: ranks
    dtypes: floats
    matrix:
      - {x: [2, 4, 33], kernel: [3]}
      - {x: [2, 3, 9, 8], kernel: [3, 2]}
      - {x: [2, 2, 5, 6, 5], kernel: [2, 3, 2]}
    attrs: {kernel_shape: $kernel}
    inputs: {X: $x}

  - name: all_attributes
    dtypes: floats
    matrix:
      - {dilations: [1, 1], pads: [0, 0, 0, 0], p: 4}
      - {dilations: [1, 2], pads: [0, 2, 1, 0], p: 3}
      - {dilations: [2, 1], pads: [1, 1, 1, 1], p: 1}
    attrs: {kernel_shape: [3, 3], strides: [2, 3], dilations: $dilations, pads: $pads, ceil_mode: 1, p: $p}
    inputs: {X: [2, 4, 12, 13]}

  - name: attributes_by_rank
    matrix:
      - {x: [2, 3, 17], kernel: [4], strides: [3], dilations: [2], pads: [3, 0]}
      - {x: [2, 3, 17], kernel: [4], strides: [3], dilations: [1], pads: [2, 2]}
      - {x: [1, 2, 5, 6, 7], kernel: [2, 3, 3], strides: [1, 2, 3], dilations: [2, 1, 2], pads: [0, 1, 2, 1, 0, 0]}
      - {x: [1, 2, 5, 6, 7], kernel: [2, 3, 3], strides: [1, 2, 3], dilations: [1, 1, 1], pads: [1, 1, 0, 1, 1, 0]}
    attrs: {kernel_shape: $kernel, strides: $strides, dilations: $dilations, pads: $pads, ceil_mode: 1}
    inputs: {X: $x}

  - name: auto_pad
    dtypes: floats
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
    attrs: {kernel_shape: [2, 3], strides: [1, 2], auto_pad: $auto_pad}
    inputs: {X: [2, 3, 7, 8]}

  - name: same_dilated
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER]}
    attrs: {kernel_shape: [2, 3], dilations: [3, 2], auto_pad: $auto_pad}
    inputs: {X: [1, 2, 7, 8]}

  - name: same_with_gaps
    note: The stride exceeds the kernel, so nothing is padded and the first window starts at 0.
    attrs: {kernel_shape: [2, 1], strides: [3, 2], auto_pad: SAME_UPPER}
    inputs: {X: [1, 2, 9, 6]}

  - name: auto_pad_with_ceil_mode
    weak: With VALID, ONNX gives the result two sizes, so a backward pass may refuse our upstream gradient.
    note: The specification's sizes for auto_pad do not change with ceil_mode.
    matrix: {auto_pad: [SAME_UPPER, VALID]}
    attrs: {kernel_shape: [3, 3], strides: [2, 2], auto_pad: $auto_pad, ceil_mode: 1}
    inputs: {X: [1, 2, 6, 7]}

  - name: ceil_mode
    note: A last window may hang over the edge, but is dropped if it would start past the image.
    matrix:
      - {x: [1, 2, 6, 7], kernel: [3, 2], strides: [2, 2], pads: [0, 0, 0, 0]}
      - {x: [1, 2, 5, 3], kernel: [2, 2], strides: [2, 2], pads: [1, 1, 1, 1]}
      - {x: [1, 2, 6, 4], kernel: [2, 1], strides: [3, 2], pads: [0, 0, 0, 0]}
    attrs: {kernel_shape: $kernel, strides: $strides, pads: $pads, ceil_mode: 1}
    inputs: {X: $x}

  - name: channel_blocks
    matrix: {c: [8, 16, 17], layout: [null, channels_last]}
    attrs: {kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1]}
    inputs: {X: {shape: [2, $c, 5, 17], layout: $layout}}

  - name: edges
    matrix:
      - {x: [1, 1, 1, 1], kernel: [1, 1], pads: [0, 0, 0, 0]}
      - {x: [2, 3, 4, 5], kernel: [4, 5], pads: [0, 0, 0, 0]}
      - {x: [1, 2, 2, 1], kernel: [5, 3], pads: [2, 1, 2, 1]}
      - {x: [0, 2, 4, 4], kernel: [2, 2], pads: [0, 0, 0, 0]}
    attrs: {kernel_shape: $kernel, pads: $pads}
    inputs: {X: $x}

  - name: strided
    attrs: {kernel_shape: [2, 2]}
    inputs: {X: {shape: [2, 2, 5, 6], layout: strided}}

  - name: not_finite
    matrix: {x: [[2, 2, 6, 17], [1, 16, 4, 6]]}
    attrs: {kernel_shape: [2, 2], strides: [2, 2]}
    inputs: {X: {shape: $x, special: [nan, inf, -inf]}}

  - name: invalid
    raises: true
    matrix:
      - {kernel: [0, 2], strides: [1, 1]}
      - {kernel: [2, 2], strides: [0, 1]}
      - {kernel: [2, 2, 2], strides: [1, 1, 1]}
    attrs: {kernel_shape: $kernel, strides: $strides}
    inputs: {X: [1, 2, 4, 4]}

  - name: powers
    dtypes: floats
    matrix: {p: [1, 4]}
    attrs: {kernel_shape: [2, 2], p: $p}
    inputs: {X: [1, 2, 5, 6]}

  - name: zeros
    attrs: {kernel_shape: [2], strides: [2]}
    inputs: {X: {shape: [1, 2, 6], values: [0, 0, 3, -4, 0, 2]}}

  - name: long_sums
    dtypes: floats
    attrs: {kernel_shape: [64, 64]}
    inputs: {X: {shape: [1, 2, 64, 65], uniform: [1, 3]}}

  - name: extreme_magnitudes
    note: The squares leave float32's range, and the norms do not.
    matrix: {scale: [1e-25, 1e25]}
    attrs: {kernel_shape: [2, 2]}
    inputs: {X: {shape: [1, 2, 4, 4], normal: [0, $scale]}}
