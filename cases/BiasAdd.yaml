op: BiasAdd
dtypes: floats
cases:
  - name: channels_first
    dtypes: [float16, float32]
    inputs: {x: [2, 3, 2, 3], bias: [3]}

  - name: axes
    note: A cube, so that no shape gives away a wrong axis.
    dtypes: all
    matrix: {axis: [0, -1]}
    attrs: {axis: $axis}
    inputs: {x: [7, 7, 7], bias: [7]}

  - name: past_a_vector_width
    inputs: {x: [3, 65, 17], bias: [65]}

  - name: long_batch
    note: A 16-bit accumulator stalls in the gradient of the bias.
    inputs: {x: [4099, 3], bias: [3]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: edge_values
    inputs: {x: {shape: [9, 33], special: true}, bias: {shape: [33], special: true}}

  - name: integers_past_2_to_the_53
    dtypes: [int64, uint64]
    inputs: {x: {shape: [3, 5], randint: [9007199254740992, 18014398509481984]}, bias: [5]}

  - name: degenerate_shapes
    dtypes: [float32]
    matrix: [{x: [0, 3], n: 3}, {x: [2, 0, 3], n: 0}, {x: [4, 1, 1], n: 1}]
    inputs: {x: $x, bias: [$n]}

  - name: strides
    dtypes: [float32]
    matrix: {layout: [channels_last, strided]}
    inputs: {x: {shape: [2, 5, 3, 4], layout: $layout}, bias: [5]}
