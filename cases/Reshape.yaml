op: Reshape
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    inputs: {data: [2, 3, 17], shape: {values: [17, 6]}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [5, 13], special: true}, shape: {values: [13, 5]}}

  - name: inferred_and_copied
    matrix: {to: [[-1], [4, -1], [0, -1], [0, 0, 2, 2], [-1, 0, 1], [1, 24, 1]], const: [true, false]}
    inputs: {data: [2, 3, 4], shape: {values: $to, const: $const}}

  - name: zero_is_a_size
    dtypes: all
    attrs: {allowzero: 1}
    inputs: {data: [0, 3, 4], shape: {values: [3, 4, 0], const: true}}

  - name: empty
    matrix: {to: [[0, 12], [-1, 2], [0, 0, 7]]}
    inputs: {data: [0, 3, 4], shape: {values: $to}}

  - name: to_scalar
    inputs: {data: [1, 1], shape: {values: []}}

  - name: from_scalar
    inputs: {data: [], shape: {values: [1, -1]}}

  - name: before_allowzero
    opset: 13
    inputs: {data: [2, 3, 4], shape: {values: [0, -1]}}

  - name: strided
    matrix: {layout: [transposed, strided, channels_last]}
    inputs: {data: {shape: [2, 3, 4, 5], layout: $layout}, shape: {values: [6, 20]}}

  - name: is_a_view
    inputs: {data: [2, 3, 4], shape: {values: [6, 4], const: true}}
    aliases: {reshaped: data}
    backward: false

  - name: invalid_shape
    dtypes: [float32]
    matrix: {to: [[5, 5], [-1, 5], [-1, -1], [-2, 12], [2, 3, 4, 0]]}
    inputs: {data: [2, 3, 4], shape: {values: $to}}
    raises: true

  - name: nothing_to_infer_from
    dtypes: [float32]
    attrs: {allowzero: 1}
    inputs: {data: [0, 3], shape: {values: [0, -1]}}
    raises: true
