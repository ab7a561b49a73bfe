op: IsNaN
dtypes: floats
cases:
  - name: ordinary
    inputs: {X: {shape: [5, 67], special: [nan, inf, -inf]}}

  - name: edge_values
    inputs: {X: {shape: [259], special: true}}

  - name: first_opset
    opset: 9
    dtypes: [float32]
    inputs: {X: {shape: [67], special: [nan, inf, -inf]}}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: {shape: $shape, special: [nan, inf, -inf]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], special: [nan, inf, -inf], layout: $layout}}
