op: SimplifiedLayerNormalization
dtypes: floats
cases:
  - name: ordinary
    inputs: [[2, 3, 67], [67]]

  - name: two_axes
    attrs: {axis: 1, epsilon: 0.25}
    inputs: [[2, 3, 17], [3, 17]]
    outputs: [Y, inv_std_var]

  - name: long_rows
    inputs: [[2, 4099], [4099]]
