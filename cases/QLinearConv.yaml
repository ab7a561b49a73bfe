op: QLinearConv
dtypes: [uint8, int8]
cases:
  - name: attributes
    matrix:
      - {group: 1, strides: null, dilations: null, pads: null, auto_pad: null}
      - {group: 1, strides: null, dilations: null, pads: [1, 0, 2, 1], auto_pad: null}
      - {group: 2, strides: [2, 1], dilations: [1, 2], pads: [0, 2, 1, 1], auto_pad: null}
      - {group: 4, strides: [1, 3], dilations: [2, 1], pads: null, auto_pad: VALID}
      - {group: 1, strides: [2, 2], dilations: null, pads: null, auto_pad: SAME_UPPER}
      - {group: 2, strides: null, dilations: null, pads: null, auto_pad: SAME_LOWER}
    attrs: {group: $group, strides: $strides, dilations: $dilations, pads: $pads, auto_pad: $auto_pad, kernel_shape: [2, 3]}
    inputs:
      x: [2, 4, 7, 8]
      x_scale: []
      x_zero_point: {values: 13}
      w: [4, 4 // $group, 2, 3]
      w_scale: []
      w_zero_point: {values: 11}
      y_scale: {values: 0.04}
      y_zero_point: {values: 31}
      B: {shape: [4], randint: [-500, 500]}

  - name: constant_filters
    note: Symmetric constant filters, by channel, are what runtimes have special kernels for.
    matrix:
      - {x: [1, 16, 5, 5], w: [16, 16, 3, 3], filters: 16, group: 1, pads: [1, 1, 1, 1]}
      - {x: [1, 16, 5, 5], w: [16, 1, 3, 3], filters: 16, group: 16, pads: [1, 1, 1, 1]}
      - {x: [2, 17, 3, 3], w: [33, 17, 1, 1], filters: 33, group: 1, pads: null}
      - {x: [2, 3, 33], w: [4, 3, 5], filters: 4, group: 1, pads: [2, 1]}
      - {x: [1, 2, 3, 4, 5], w: [3, 2, 2, 2, 3], filters: 3, group: 1, pads: [1, 0, 1, 0, 1, 2]}
    attrs: {group: $group, pads: $pads}
    inputs:
      x: $x
      x_scale: {shape: [], const: true}
      x_zero_point: {values: 13, const: true}
      w: {shape: $w, dtype: int8, const: true}
      w_scale: {shape: [$filters], const: true}
      w_zero_point: {shape: [$filters], dtype: int8, values: [0], const: true}
      y_scale: {values: 0.04, const: true}
      y_zero_point: {values: 61, const: true}
      B: {shape: [$filters], randint: [-500, 500], const: true}

  - name: zero_point_per_filter
    inputs:
      x: [1, 3, 5, 5]
      x_scale: []
      x_zero_point: {values: 13}
      w: [3, 3, 3, 3]
      w_scale: [3]
      w_zero_point: {values: [5, 11, 17]}
      y_scale: {values: 0.04}
      y_zero_point: {values: 31}

  - name: ties_go_to_even
    matrix: {zero: [10, 11]}
    inputs:
      x: {shape: [1, 1, 1, 19], values: [1, 3, 5, 7]}
      x_scale: {values: 0.5}
      x_zero_point: {values: 2}
      w: {shape: [3, 1, 1, 1], values: [1, 3, 5]}
      w_scale: {values: 1}
      w_zero_point: {values: 0}
      y_scale: {values: 1}
      y_zero_point: {values: $zero}

  - name: saturation
    matrix: {scale: [1e-3, 1e-12]}
    inputs:
      x: [1, 3, 5, 5]
      x_scale: []
      x_zero_point: {values: 10}
      w: [4, 3, 2, 2]
      w_scale: []
      w_zero_point: {values: 15}
      y_scale: {values: $scale}
      y_zero_point: {values: 5}
