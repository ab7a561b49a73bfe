op: Transpose
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    attrs: {perm: [1, 2, 0]}
    inputs: {data: [3, 5, 17]}

  - name: reversed_by_default
    inputs: {data: [3, 5, 17]}

  - name: permutations
    dtypes: [floats, uint8]
    matrix: {perm: [[0, 2, 3, 1], [0, 3, 1, 2], [1, 0, 2, 3], [2, 0, 3, 1], [0, 1, 2, 3]]}
    attrs: {perm: $perm}
    inputs: {data: [2, 3, 4, 5]}

  - name: equal_sizes
    note: The inverse permutation gives the same shape here, and other values.
    dtypes: floats
    attrs: {perm: [1, 2, 0]}
    inputs: {data: [4, 4, 4]}

  - name: past_a_tile
    dtypes: [float16, float32, float64, int8]
    matrix: {shape: [[33, 65], [17, 129]]}
    inputs: {data: $shape}

  - name: axes_of_one
    matrix: {perm: [[2, 1, 0, 3], [3, 1, 2, 0], [0, 3, 2, 1]]}
    attrs: {perm: $perm}
    inputs: {data: [1, 3, 1, 5]}

  - name: six_axes
    attrs: {perm: [4, 0, 5, 2, 1, 3]}
    inputs: {data: [2, 3, 2, 3, 2, 3]}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [5, 13], special: true}}

  - name: degenerate
    matrix: {shape: [[], [5], [2, 0, 3]]}
    inputs: {data: $shape}

  - name: is_a_view
    dtypes: [float32]
    matrix: {layout: [contiguous, strided]}
    inputs: {data: {shape: [3, 4], layout: $layout}}
    aliases: {transposed: data}
    backward: false

  - name: not_a_permutation
    dtypes: [float32]
    matrix: {perm: [[0, 0, 1], [0, 1, 3], [1, 0]]}
    attrs: {perm: $perm}
    inputs: {data: [2, 2, 2]}
    raises: true
