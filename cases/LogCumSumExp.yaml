op: LogCumSumExp
cases:
  - name: along_axes
    dtypes: floats
    matrix: {axis: [null, 1, -1]}
    attrs: {axis: $axis}
    inputs: {X: [5, 6, 9]}

  - name: lengths
    matrix: {n: [0, 1, 17, 33, 65]}
    inputs: {X: [$n, 3]}

  - name: long
    dtypes: floats
    inputs: {X: [4099]}

  - name: needs_a_shift
    dtypes: floats
    matrix: {mean: [-1000, 1000]}
    inputs: {X: {shape: [17, 4], normal: [$mean, 4]}}
    backward: false

  - name: rising
    note: One shift for the whole row makes the first prefixes vanish.
    dtypes: floats
    inputs: {X: {shape: [33], linspace: [-900, 900]}}
    backward: false

  - name: offset
    dtypes: [float32, float64]
    inputs: {X: {shape: [17, 4], normal: [200, 2]}}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    attrs: {axis: 1}
    inputs: {X: {shape: [5, 6, 7], layout: $layout}}

  - name: not_finite
    dtypes: floats
    attrs: {axis: 1}
    inputs:
      X: {values: [[-inf, -inf, 1, -inf], [1, inf, inf, -inf], [2, nan, inf, 0], [inf, nan, 0, 0]]}
    backward: false

  - name: masked
    dtypes: [float32, float64]
    attrs: {axis: 1}
    inputs: {X: {values: [[1, -inf, 2, -inf], [-inf, 0.5, -inf, 1]]}}

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    attrs: {axis: $axis}
    inputs: {X: [2, 3]}
    raises: true
