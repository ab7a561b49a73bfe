op: LpNormalization
cases:
  - name: each_axis
    dtypes: floats
    matrix: {p: [1, 2], axis: [0, 1, null]}
    attrs: {p: $p, axis: $axis}
    inputs: {input: [3, 5, 17]}

  - name: lengths
    matrix: {n: [2, 33, 65]}
    inputs: {input: [5, $n]}

  - name: long
    dtypes: floats
    matrix: {p: [1, 2]}
    attrs: {p: $p}
    inputs: {input: [2, 4099]}

  - name: zeros
    dtypes: [float16, float32]
    matrix: {p: [1, 2]}
    attrs: {p: $p}
    inputs: {input: {values: [[0, 0, 0], [3, 0, -4], [1, 2, 2]]}}

  - name: norm_past_float16
    dtypes: [float16]
    matrix: {p: [1, 2]}
    attrs: {p: $p}
    inputs: {input: {shape: [4, 33], uniform: [15000, 30000]}}
    backward: false

  - name: magnitudes
    note: An epsilon in the divisor shows at the small one.
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-15, 1e15]}
    inputs: {input: {shape: [4, 9], normal: [0, $scale]}}

  - name: not_finite
    matrix: {p: [1, 2], value: [nan, inf]}
    attrs: {p: $p}
    inputs: {input: {shape: [40, 5], special: [$value]}}
    backward: false

  - name: empty
    matrix: {shape: [[0, 3], [3, 0]]}
    inputs: {input: $shape}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    attrs: {axis: 1}
    inputs: {input: {shape: [5, 6, 7], layout: $layout}}

  - name: axis_out_of_range
    attrs: {axis: 2}
    inputs: {input: [2, 3]}
    raises: true
