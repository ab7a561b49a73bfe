op: LRN
cases:
  - name: defaults
    note: The default alpha only matters for large values.
    dtypes: floats
    attrs: {size: 5}
    inputs: {X: {shape: [2, 7, 4, 5], normal: [0, 60]}}

  - name: windows
    dtypes: floats
    matrix: {size: [1, 3, 4, 17]}
    attrs: {size: $size, alpha: 2, beta: 0.6, bias: 1.5}
    inputs: {X: [2, 7, 4, 5]}

  - name: exponents
    matrix: {beta: [0.5, 0.75, 1]}
    attrs: {size: 3, alpha: 1, beta: $beta}
    inputs: {X: [2, 5, 3, 3]}

  - name: other_ranks
    matrix: {shape: [[2, 5, 17], [2, 5, 2, 3, 2]]}
    attrs: {size: 3, alpha: 1}
    inputs: {X: $shape}

  - name: small_shapes
    matrix: {shape: [[2, 1, 3, 3], [0, 5, 2, 2]]}
    attrs: {size: 3, alpha: 1}
    inputs: {X: $shape}

  - name: many_channels
    dtypes: [float16, float32]
    attrs: {size: 5, alpha: 1}
    inputs: {X: [1, 1025, 2, 1]}

  - name: after_a_large_channel
    note: A sliding sum that subtracts the large square keeps its rounding error.
    dtypes: floats
    attrs: {size: 3, alpha: 1}
    inputs: {X: {shape: [1, 8, 1, 1], values: [10000, 0.5, -1, 0.3, 2, -0.7, 1.1, 0.9]}}

  - name: not_finite
    note: Channels outside the window are unaffected.
    matrix: {value: [nan, inf]}
    attrs: {size: 3, alpha: 1}
    inputs: {X: {shape: [1, 8, 1, 1], values: [1, $value, -1, 0.3, 2, -0.7, 1.1, 0.9]}}
    backward: false

  - name: layouts
    matrix: {layout: [channels_last, strided]}
    attrs: {size: 3, alpha: 1}
    inputs: {X: {shape: [2, 5, 3, 4], layout: $layout}}
