op: ConvTranspose
cases:
  - name: ranks
    dtypes: floats
    matrix:
      - {x: [2, 3, 33], w: [3, 4, 3]}
      - {x: [2, 3, 7, 6], w: [3, 4, 3, 2]}
      - {x: [2, 2, 3, 5, 4], w: [2, 3, 2, 3, 2]}
    inputs: {X: $x, W: $w}

  - name: all_attributes
    dtypes: floats
    matrix: {pads: [[2, 1, 2, 1], [0, 2, 3, 1]]}
    attrs: {group: 2, strides: [2, 3], dilations: [2, 1], pads: $pads, output_padding: [1, 2], kernel_shape: [3, 4]}
    inputs: {X: [2, 4, 5, 6], W: [4, 3, 3, 4], B: [6]}

  - name: many_filters
    dtypes: floats
    inputs: {X: [2, 2, 2, 3], W: [2, 208, 2, 2], B: [208]}

  - name: attributes_by_rank
    matrix:
      - {x: [2, 4, 17], w: [4, 3, 4], strides: [3], dilations: [2], pads: [3, 0], extra: [2]}
      - {x: [2, 4, 17], w: [4, 3, 4], strides: [3], dilations: [2], pads: [2, 2], extra: [1]}
      - {x: [1, 4, 3, 4, 3], w: [4, 3, 2, 3, 2], strides: [1, 2, 3], dilations: [2, 1, 2], pads: [0, 1, 2, 0, 1, 2], extra: [0, 1, 2]}
    attrs: {group: 2, strides: $strides, dilations: $dilations, pads: $pads, output_padding: $extra}
    inputs: {X: $x, W: $w, B: [6]}

  - name: auto_pad
    dtypes: floats
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
    attrs: {auto_pad: $auto_pad, strides: [2, 1]}
    inputs: {X: [2, 3, 4, 5], W: [3, 2, 3, 4], B: [2]}

  - name: same_dilated
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER], stride: [1, 2]}
    attrs: {auto_pad: $auto_pad, dilations: [3, 2], strides: [$stride, $stride]}
    inputs: {X: [1, 2, 5, 4], W: [2, 3, 2, 3]}

  - name: same_with_output_padding
    attrs: {auto_pad: SAME_UPPER, strides: [2, 3], output_padding: [1, 1]}
    inputs: {X: [1, 2, 4, 3], W: [2, 3, 3, 3]}

  - name: same_with_gaps
    note: The stride exceeds the kernel, and the result is still the input's size times the stride.
    attrs: {auto_pad: SAME_UPPER, strides: [2, 3]}
    inputs: {X: [1, 2, 4, 3], W: [2, 3, 1, 2], B: [3]}

  - name: output_shape
    note: The windows cover 9 by 11.
    dtypes: floats
    matrix:
      - {shape: [7, 9], auto_pad: NOTSET}
      - {shape: [8, 8], auto_pad: NOTSET}
      - {shape: [8, 8], auto_pad: SAME_UPPER}
      - {shape: [10, 12], auto_pad: NOTSET}
    attrs: {strides: [2, 2], output_shape: $shape, auto_pad: $auto_pad}
    inputs: {X: [2, 2, 4, 5], W: [2, 3, 3, 3], B: [3]}

  - name: output_shape_with_groups
    attrs: {strides: [2, 2], output_shape: [8, 9], output_padding: [1, 0], group: 2}
    inputs: {X: [1, 4, 4, 5], W: [4, 3, 3, 3]}

  - name: output_padding_within_dilation
    weak: By one reading of ONNX this input is invalid, so an error passes too.
    attrs: {dilations: [3, 2], output_padding: [2, 1], pads: [1, 1, 1, 1]}
    inputs: {X: [1, 2, 4, 5], W: [2, 3, 2, 3]}

  - name: constant_filters
    matrix: {c: [8, 17]}
    attrs: {strides: [2, 2], pads: [1, 1, 1, 1]}
    inputs: {X: [2, $c, 3, 5], W: {shape: [$c, 16, 4, 4], const: true}, B: {shape: [16], const: true}}

  - name: depthwise
    attrs: {strides: [2, 2], group: 17}
    inputs: {X: [2, 17, 3, 4], W: {shape: [17, 1, 3, 3], const: true}}

  - name: layouts
    matrix: {layout: [channels_last, strided]}
    attrs: {strides: [2, 2]}
    inputs: {X: {shape: [2, 8, 3, 4], layout: $layout}, W: {shape: [8, 4, 3, 3], layout: $layout}}

  - name: edges
    matrix:
      - {x: [1, 1, 1, 1], w: [1, 1, 1, 1], pads: [0, 0, 0, 0]}
      - {x: [2, 3, 1, 1], w: [3, 2, 4, 5], pads: [0, 0, 0, 0]}
      - {x: [1, 2, 7, 6], w: [2, 2, 2, 2], pads: [3, 2, 3, 2]}
      - {x: [0, 2, 4, 4], w: [2, 3, 3, 3], pads: [0, 0, 0, 0]}
    attrs: {pads: $pads}
    inputs: {X: $x, W: $w}

  - name: long_sums
    dtypes: floats
    matrix:
      - {x: [1, 512, 3, 3], w: [512, 2, 3, 3]}
      - {x: [1, 1, 64, 64], w: [1, 2, 2, 2]}
      - {x: [1, 2, 2, 2], w: [2, 512, 3, 3]}
    inputs: {X: {shape: $x, uniform: [0, 1]}, W: {shape: $w, uniform: [0, 1]}}
    backward: {upstream: {uniform: [0, 1]}}

  - name: not_finite
    attrs: {strides: [2, 2]}
    inputs: {X: {shape: [2, 1, 5, 17], special: [nan, inf, -inf]}, W: [1, 2, 3, 3]}
    backward: {wrt: [X]}

  - name: invalid
    raises: true
    matrix:
      - {w: [3, 2, 3, 3], b: [2], extra: [0, 0]}  # channels
      - {w: [4, 2, 3, 3], b: [4], extra: [0, 0]}  # bias
      - {w: [4, 2, 3, 3], b: [2], extra: [2, 0]}  # as large as the stride
    attrs: {strides: [2, 2], output_padding: $extra}
    inputs: {X: [1, 4, 3, 3], W: $w, B: $b}
