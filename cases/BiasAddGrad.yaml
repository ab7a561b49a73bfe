op: BiasAddGrad
dtypes: floats
cases:
  - name: gradient_operator
    dtypes: [float16, float32]
    inputs: {dy: [2, 3, 2, 3]}

  - name: axes
    note: A cube, so that no shape gives away a wrong axis.
    dtypes: all
    matrix: {axis: [0, -1]}
    attrs: {axis: $axis}
    inputs: {dy: [7, 7, 7]}

  - name: many_channels
    inputs: {dy: [3, 257, 5]}

  - name: long_sums_of_one_sign
    matrix: {shape: [[4099, 3], [2, 3, 2051]]}
    inputs: {dy: {shape: $shape, uniform: [0.5, 1.5]}}

  - name: nan_and_infinity
    inputs: {dy: {shape: [3, 33], special: [nan, inf, -inf]}}

  - name: integers_past_2_to_the_24
    dtypes: [int32, int64]
    inputs: {dy: {shape: [5, 9], randint: [16777216, 33554432]}}

  - name: degenerate_shapes
    dtypes: [float32]
    matrix: [{dy: [0, 3], axis: 1}, {dy: [2, 0, 3], axis: 1}, {dy: [5], axis: 0}]
    attrs: {axis: $axis}
    inputs: {dy: $dy}

  - name: strides
    dtypes: [float32]
    matrix: {layout: [channels_last, strided]}
    inputs: {dy: {shape: [2, 5, 3, 4], layout: $layout}}
