op: AveragePool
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
      - {dilations: [1, 1], pads: [1, 1, 1, 1], include: 0}
      - {dilations: [1, 1], pads: [1, 1, 1, 1], include: 1}
      - {dilations: [1, 2], pads: [0, 2, 1, 0], include: 0}
      - {dilations: [2, 1], pads: [0, 2, 1, 0], include: 1}
    attrs: {kernel_shape: [3, 3], strides: [2, 3], dilations: $dilations, pads: $pads, ceil_mode: 1, count_include_pad: $include}
    inputs: {X: [2, 4, 12, 13]}

  - name: tiles
    dtypes: floats
    attrs: {kernel_shape: [3, 2], strides: [3, 2]}
    inputs: {X: [2, 4, 15, 12]}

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

  - name: counted_padding
    note: Padding counts; what ceil_mode lets hang over it does not.
    matrix: {version: [13, 22], c: [2, 16], ceil_mode: [0, 1]}
    opset: $version
    attrs: {kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1], count_include_pad: 1, ceil_mode: $ceil_mode}
    inputs: {X: [1, $c, 6, 6]}

  - name: counted_auto_pad
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER]}
    attrs: {kernel_shape: [2, 3], auto_pad: $auto_pad, count_include_pad: 1}
    inputs: {X: [1, 2, 5, 6]}

  - name: long_sums
    dtypes: floats
    attrs: {kernel_shape: [64, 64]}
    inputs: {X: {shape: [1, 2, 64, 65], uniform: [10, 30]}}

  - name: many_windows
    note: Each element's gradient is a sum over up to 400 windows.
    dtypes: floats
    attrs: {kernel_shape: [400]}
    inputs: {X: [1, 1, 799]}
    backward: {upstream: {uniform: [1, 1.05]}}

  - name: large_mean
    attrs: {kernel_shape: [3, 3], pads: [1, 1, 1, 1]}
    inputs: {X: {shape: [1, 2, 17, 17], normal: [1000, 0.1]}}

  - name: last_window_before_opset_22
    note: Only from opset 22 does ONNX drop a last window that would start in the padding.
    weak: ONNX gives the result two sizes, so a backward pass may refuse our upstream gradient.
    opset: 19
    attrs: {kernel_shape: [2], strides: [2], pads: [1, 1], ceil_mode: 1}
    inputs: {X: [2, 3, 5]}
