op: ConvInteger
dtypes: [uint8, int8]
cases:
  - name: plain
    matrix: {weights: [int8, uint8]}
    inputs: {x: [2, 3, 6, 17], w: {shape: [5, 3, 2, 3], dtype: $weights}}

  - name: attributes
    note: Padding stands for the zero point, not for the integer 0.
    matrix:
      - {group: 1, strides: null, dilations: null, pads: [1, 0, 2, 1], auto_pad: null}
      - {group: 2, strides: [2, 1], dilations: [1, 2], pads: [0, 2, 1, 1], auto_pad: null}
      - {group: 4, strides: [1, 3], dilations: [2, 1], pads: null, auto_pad: VALID}
      - {group: 1, strides: [2, 2], dilations: null, pads: null, auto_pad: SAME_UPPER}
      - {group: 2, strides: null, dilations: null, pads: null, auto_pad: SAME_LOWER}
    attrs: {group: $group, strides: $strides, dilations: $dilations, pads: $pads, auto_pad: $auto_pad, kernel_shape: [2, 3]}
    inputs: {x: [2, 4, 7, 8], w: [4, 4 // $group, 2, 3], x_zero_point: {values: 17}, w_zero_point: {values: 5}}

  - name: ranks
    matrix:
      - {x: [2, 3, 33], w: [4, 3, 5], pads: [2, 1]}
      - {x: [1, 2, 3, 4, 5], w: [3, 2, 2, 2, 3], pads: [1, 0, 1, 0, 1, 2]}
      - {x: [1, 17, 3, 3], w: [5, 17, 1, 1], pads: null}
    attrs: {pads: $pads}
    inputs: {x: $x, w: {shape: $w, const: true}, x_zero_point: {values: 9}}

  - name: negative_zero_point
    dtypes: [int8]
    attrs: {pads: [1, 1, 1, 1]}
    inputs: {x: [1, 2, 4, 4], w: [3, 2, 3, 3], x_zero_point: {values: -128}, w_zero_point: {values: -7}}

  - name: zero_point_per_filter
    inputs: {x: [1, 3, 5, 5], w: [3, 3, 3, 3], w_zero_point: [3]}

  - name: whole_range
    matrix: {weights: [int8, uint8]}
    inputs: {x: {shape: [1, 8, 5, 5], randint: [-128, 256]}, w: {shape: [4, 8, 3, 3], dtype: $weights, randint: [-128, 256]}}

  - name: past_float32
    inputs: {x: {shape: [1, 457, 3, 4], values: [max, max-1, max]}, w: {shape: [2, 457, 3, 3], values: [max, max-2]}}

  - name: channels_disagree
    inputs: {x: [1, 3, 5, 5], w: [2, 4, 3, 3]}
    raises: true
