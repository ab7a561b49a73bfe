op: MaxPool
cases:
  - name: ranks
    dtypes: all
    matrix:
      - {x: [2, 4, 33], kernel: [3]}
      - {x: [2, 3, 9, 8], kernel: [3, 2]}
      - {x: [2, 2, 5, 6, 5], kernel: [2, 3, 2]}
    attrs: {kernel_shape: $kernel}
    inputs: {X: $x}

  - name: all_attributes
    dtypes: all
    matrix:
      - {dilations: [2, 1], pads: [1, 1, 1, 1]}
      - {dilations: [1, 2], pads: [0, 2, 1, 0]}
    attrs: {kernel_shape: [3, 3], strides: [2, 3], dilations: $dilations, pads: $pads, ceil_mode: 1}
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
    dtypes: all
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

  - name: indices
    dtypes: all
    matrix: {storage_order: [0, 1]}
    attrs: {kernel_shape: [2, 3], strides: [2, 2], pads: [1, 1, 1, 1], storage_order: $storage_order}
    inputs: {X: [2, 3, 6, 7]}
    outputs: [Y, Indices]

  - name: indices_by_rank
    matrix:
      - {x: [2, 3, 17], kernel: [3], dilations: [2], storage_order: 0}
      - {x: [2, 2, 3, 4, 5], kernel: [2, 2, 3], dilations: [1, 2, 1], storage_order: 0}
      - {x: [2, 2, 3, 4, 5], kernel: [2, 2, 3], dilations: [1, 2, 1], storage_order: 1}
    attrs: {kernel_shape: $kernel, dilations: $dilations, storage_order: $storage_order}
    inputs: {X: $x}
    outputs: [Y, Indices]

  - name: many_windows
    note: The last element wins all 201 windows.
    dtypes: floats
    attrs: {kernel_shape: [400], pads: [200, 200]}
    inputs: {X: {shape: [1, 1, 200], linspace: [-10, -0.001]}}
    backward: {upstream: {values: [1.3]}}

  - name: all_negative
    note: Padding never wins, though zeros would.
    dtypes: [float32, float16, int8]
    attrs: {kernel_shape: [3, 3], pads: [1, 1, 1, 1]}
    inputs: {X: {shape: [1, 8, 4, 5], uniform: [-100, -1]}}

  - name: lowest_values
    dtypes: [float32, float64, int8, uint8]
    attrs: {kernel_shape: [2, 2], strides: [2, 2]}
    inputs: {X: {shape: [1, 1, 2, 6], values: [min, min, min, max, 1, 2]}}
    backward: false

  - name: negative_infinity
    dtypes: [float32, float64]
    matrix:
      - {x: [1, 2, 4, 4], kernel: [2, 2], outputs: [Y]}
      - {x: [1, 16, 4, 4], kernel: [2, 2], outputs: [Y]}
      - {x: [1, 2, 3, 3, 3], kernel: [2, 2, 2], outputs: [Y]}
      - {x: [1, 2, 4, 4], kernel: [2, 2], outputs: [Y, Indices]}
    attrs: {kernel_shape: $kernel}
    inputs: {X: {shape: $x, values: [-.inf]}}
    outputs: $outputs
    backward: false

  - name: ties
    attrs: {kernel_shape: [2, 2]}
    inputs: {X: {shape: [2, 2, 6, 6], randint: [0, 4]}}
    outputs: [Y, Indices]

  - name: pads_beyond_kernel
    note: The dilated window spans 4, so each still reaches the image.
    attrs: {kernel_shape: [2], dilations: [3], pads: [2, 2]}
    inputs: {X: [1, 2, 8]}

  - name: maxpool_pads_2d
    attrs: {kernel_shape: [2, 2], pads: [0, 1, 0, 1]}
    inputs: {X: {shape: [1, 1, 2, 2], values: [1.0, 2.0, 3.0, 4.0]}}
    backward: false
    expect: {Y: {shape: [1, 1, 1, 3], values: [3.0, 4.0, 4.0]}}

  - name: maxpool_neginf
    opset: 12
    attrs: {kernel_shape: [2]}
    inputs: {X: {shape: [1, 1, 2], values: [-.inf, -.inf]}}
    backward: false
    expect: {Y: {shape: [1, 1, 1], values: [-.inf]}}

  - name: maxpool_same_dilated
    note: The window spans 3, so each end is padded by one.
    attrs: {kernel_shape: [2], dilations: [2], auto_pad: SAME_UPPER}
    inputs: {X: {shape: [1, 1, 5], values: [1.0, 2.0, 3.0, 4.0, 5.0]}}
    backward: false
    expect: {Y: {shape: [1, 1, 5], values: [2.0, 3.0, 4.0, 5.0, 4.0]}}

  - name: last_window_before_opset_22
    note: Only from opset 22 does ONNX drop a last window that would start in the padding.
    weak: ONNX gives the result two sizes, so a backward pass may refuse our upstream gradient.
    opset: 19
    attrs: {kernel_shape: [2], strides: [2], pads: [1, 1], ceil_mode: 1}
    inputs: {X: [2, 3, 5]}
