op: Not
dtypes: [bool]
cases:
  - name: ordinary
    inputs: {X: [5, 67]}

  - name: shapes
    dtypes: [bool]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: $shape}

  - name: any_strides
    dtypes: [bool]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], layout: $layout}}
