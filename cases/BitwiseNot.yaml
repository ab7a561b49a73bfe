op: BitwiseNot
dtypes: integers
cases:
  - name: ordinary
    inputs: {X: {shape: [5, 67], randint: [min, max]}}

  - name: integer_limits
    inputs: {X: {shape: [67], special: true}}

  - name: shapes
    dtypes: [int32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: {shape: $shape, randint: [min, max]}}

  - name: any_strides
    dtypes: [int32]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], randint: [min, max], layout: $layout}}
