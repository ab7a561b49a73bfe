op: Trilu
dtypes: [float32]
cases:
  - name: main_diagonal
    dtypes: all
    matrix: {upper: [null, 0]}
    attrs: {upper: $upper}
    inputs: {input: [2, 5, 17]}

  - name: diagonals
    matrix: {upper: [1, 0], k: [-7, -2, 1, 7], shape: [[3, 5], [5, 3]]}
    attrs: {upper: $upper}
    inputs: {input: $shape, k: {values: $k}}

  - name: shifted
    dtypes: [floats, int64]
    matrix: {upper: [1, 0]}
    attrs: {upper: $upper}
    inputs: {input: [2, 2, 9, 9], k: {values: -1, const: true}}

  - name: far_diagonals
    matrix: {upper: [1, 0], k: [max, min, 4294967296]}
    attrs: {upper: $upper}
    inputs: {input: [3, 4], k: {values: $k}}

  - name: edge_values
    note: Multiplying by a mask would leave NaN where there must be zeros.
    dtypes: [floats, int64]
    inputs: {input: {shape: [9, 9], special: true}}
    backward: {upstream: {special: [nan, inf]}}

  - name: degenerate
    matrix: {shape: [[1, 1], [3, 1, 5], [5, 1], [0, 3], [0, 2, 2]]}
    inputs: {input: $shape}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [2, 4, 5], layout: $layout}}

  - name: one_axis
    inputs: {input: [4]}
    raises: true
