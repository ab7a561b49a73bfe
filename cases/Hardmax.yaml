op: Hardmax
cases:
  - name: each_axis
    dtypes: floats
    matrix: {axis: [0, 1, null]}
    attrs: {axis: $axis}
    inputs: {input: [3, 5, 17]}

  - name: ties
    dtypes: floats
    matrix: {axis: [0, 1]}
    attrs: {axis: $axis}
    inputs: {input: {shape: [9, 33], randint: [0, 4]}}

  - name: last_wins
    dtypes: floats
    inputs: {input: {shape: [3, 17], linspace: [-9, -1]}}

  - name: lengths
    matrix: {n: [1, 17, 33, 65, 4099]}
    inputs: {input: [9, $n]}

  - name: infinities
    dtypes: floats
    inputs:
      input: {values: [[-inf, -inf, -inf], [1, inf, inf], [max, inf, min], [-inf, min, -inf]]}

  - name: nan_stays_in_its_row
    inputs:
      input: {shape: [23, 17], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, -0.5, 2.5, -4, 0.75, -1.5, 3.5, 5, -0.25, 1.25, 6, -5, 2.25, nan]}

  - name: empty
    matrix: {shape: [[0, 3], [3, 0]]}
    inputs: {input: $shape}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    attrs: {axis: 1}
    inputs: {input: {shape: [5, 6, 7], layout: $layout}}

  - name: flattened
    dtypes: [float32, float64]
    opset: 11
    matrix: {axis: [null, 0, -1]}
    attrs: {axis: $axis}
    inputs: {input: [3, 4, 5]}

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    attrs: {axis: $axis}
    inputs: {input: [2, 3]}
    raises: true
