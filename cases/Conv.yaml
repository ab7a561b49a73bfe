op: Conv
cases:
  - name: ranks
    dtypes: floats
    matrix:
      - {x: [2, 3, 33], w: [4, 3, 3]}
      - {x: [2, 3, 9, 8], w: [4, 3, 3, 2]}
      - {x: [2, 2, 5, 6, 5], w: [3, 2, 2, 3, 2]}
    inputs: {X: $x, W: $w}

  - name: all_attributes
    dtypes: floats
    matrix: {pads: [[2, 1, 2, 1], [0, 2, 3, 1]]}
    attrs: {group: 2, strides: [2, 3], dilations: [2, 1], pads: $pads, kernel_shape: [3, 2]}
    inputs: {X: [2, 4, 10, 12], W: [6, 2, 3, 2], B: [6]}

  - name: many_filters
    dtypes: floats
    attrs: {pads: [1, 1, 1, 1]}
    inputs: {X: [2, 2, 4, 3], W: [208, 2, 3, 3], B: [208]}

  - name: attributes_by_rank
    matrix:
      - {x: [2, 4, 17], w: [6, 2, 4], strides: [3], dilations: [2], pads: [3, 0]}
      - {x: [2, 4, 17], w: [6, 2, 4], strides: [3], dilations: [2], pads: [2, 2]}
      - {x: [1, 4, 5, 6, 7], w: [6, 2, 2, 3, 2], strides: [1, 2, 3], dilations: [2, 1, 2], pads: [0, 1, 2, 1, 0, 0]}
      - {x: [1, 4, 5, 6, 7], w: [6, 2, 2, 3, 2], strides: [1, 2, 3], dilations: [2, 1, 2], pads: [0, 1, 2, 0, 1, 2]}
    attrs: {group: 2, strides: $strides, dilations: $dilations, pads: $pads}
    inputs: {X: $x, W: $w, B: [6]}

  - name: auto_pad
    note: An even kernel and an odd one, so that one axis's padding does not halve.
    dtypes: floats
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID], stride: [1, 2]}
    attrs: {auto_pad: $auto_pad, strides: [$stride, $stride]}
    inputs: {X: [2, 3, 7, 8], W: [4, 3, 2, 3], B: [4]}

  - name: same_dilated
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER]}
    attrs: {auto_pad: $auto_pad, dilations: [3, 2]}
    inputs: {X: [1, 2, 7, 8], W: [3, 2, 2, 3]}

  - name: same_with_gaps
    note: The stride exceeds the kernel, so nothing is padded and the first window starts at 0.
    matrix: {auto_pad: [SAME_UPPER, SAME_LOWER]}
    attrs: {auto_pad: $auto_pad, strides: [4, 2]}
    inputs: {X: [1, 2, 8, 6], W: [3, 2, 1, 1]}

  - name: depthwise
    dtypes: [float32, bfloat16]
    matrix: {c: [8, 17], multiplier: [1, 2]}
    attrs: {group: $c, pads: [1, 1, 1, 1]}
    inputs: {X: [1, $c, 6, 7], W: [$c * $multiplier, 1, 3, 3], B: [$c * $multiplier]}

  - name: constant_filters
    note: Runtimes repack constant filters in blocks of 8 or 16 channels.
    matrix: {c: [3, 8, 16, 17], k: [1, 3]}
    attrs: {pads: [$k // 2, $k // 2, $k // 2, $k // 2]}
    inputs:
      X: [2, $c, 5, 17]
      W: {shape: [$c + 8, $c, $k, $k], const: true}
      B: {shape: [$c + 8], const: true}

  - name: layouts
    dtypes: [float32, float16]
    matrix: {layout: [channels_last, strided]}
    attrs: {pads: [1, 1, 1, 1]}
    inputs: {X: {shape: [2, 8, 5, 6], layout: $layout}, W: {shape: [4, 8, 3, 3], layout: $layout}}

  - name: edges
    matrix:
      - {x: [1, 1, 1, 1], w: [1, 1, 1, 1], pads: [0, 0, 0, 0]}
      - {x: [2, 3, 4, 5], w: [2, 3, 4, 5], pads: [0, 0, 0, 0]}
      - {x: [1, 2, 2, 1], w: [2, 2, 5, 3], pads: [2, 1, 2, 1]}
      - {x: [1, 2, 3, 3], w: [2, 2, 1, 2], pads: [2, 3, 2, 3]}
      - {x: [0, 2, 4, 4], w: [3, 2, 3, 3], pads: [0, 0, 0, 0]}
    attrs: {pads: $pads}
    inputs: {X: $x, W: $w}

  - name: long_sums
    dtypes: floats
    matrix:
      - {x: [1, 512, 3, 4], w: [2, 512, 3, 3]}
      - {x: [1, 1, 66, 66], w: [2, 1, 3, 3]}
    inputs: {X: {shape: $x, uniform: [0, 1]}, W: {shape: $w, uniform: [0, 1]}, B: [2]}
    backward: {upstream: {uniform: [0, 1]}}

  - name: large_mean
    inputs: {X: {shape: [1, 3, 8, 8], normal: [1000, 0.1]}, W: [4, 3, 3, 3], B: [4]}

  - name: extreme_magnitudes
    inputs: {X: {shape: [1, 2, 6, 6], normal: [0, 1e30]}, W: {shape: [3, 2, 3, 3], normal: [0, 1e-30]}}

  - name: not_finite
    dtypes: [float32, float16]
    attrs: {pads: [1, 1, 1, 1]}
    inputs: {X: {shape: [2, 1, 9, 17], special: [nan, inf, -inf]}, W: [2, 1, 2, 2]}
    backward: {wrt: [X]}

  - name: invalid
    raises: true
    matrix:
      - {w: [4, 2, 3, 3], b: [4], group: 1, strides: [1, 1]}  # channels
      - {w: [3, 2, 3, 3], b: [3], group: 2, strides: [1, 1]}  # filters do not divide
      - {w: [4, 4, 3, 3], b: [5], group: 1, strides: [1, 1]}  # bias
      - {w: [4, 4, 3, 3], b: [4], group: 1, strides: [0, 1]}
    attrs: {group: $group, strides: $strides}
    inputs: {X: [1, 4, 5, 5], W: $w, B: $b}
