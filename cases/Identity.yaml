op: Identity
dtypes: all
cases:
  - name: plain
    inputs: {input: [3, 17]}

  - name: edge_values
    inputs: {input: {shape: [5, 13], special: true}}

  - name: shapes
    dtypes: [float32, int64]
    matrix: {shape: [[], [1], [0], [2, 0, 3]]}
    inputs: {input: $shape}

  - name: constant
    dtypes: [float32, int64]
    inputs: {input: {shape: [2, 3], const: true}}

  - name: strided
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [5, 7], layout: $layout}}
