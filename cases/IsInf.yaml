op: IsInf
dtypes: floats
cases:
  - name: ordinary
    inputs: {X: {shape: [5, 67], special: [nan, inf, -inf]}}

  - name: edge_values
    inputs: {X: {shape: [259], special: true}}

  - name: one_sign
    matrix:
      - {negative: 0, positive: 1}
      - {negative: 1, positive: 0}
      - {negative: 0, positive: 0}
    attrs: {detect_negative: $negative, detect_positive: $positive}
    inputs: {X: {shape: [67], special: [nan, inf, -inf]}}

  - name: first_opset
    opset: 10
    dtypes: [float32, float64]
    inputs: {X: {shape: [67], special: [nan, inf, -inf]}}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: {shape: $shape, special: [nan, inf, -inf]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], special: [nan, inf, -inf], layout: $layout}}
