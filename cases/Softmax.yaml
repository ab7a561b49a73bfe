op: Softmax
cases:
  - name: each_axis
    dtypes: floats
    matrix: {axis: [0, 1, -1]}
    attrs: {axis: $axis}
    inputs: {input: [3, 5, 17]}

  - name: stated_tolerance
    dtypes: [float16, float32]
    inputs: {input: {shape: [4, 33], uniform: [-3, 3]}}
    tolerance:
      - {rtol: 1e-4, atol: 1e-6}
      - {dtype: float16, rtol: 2e-2, atol: 2e-3}

  - name: lengths
    matrix: {n: [1, 17, 33, 65]}
    inputs: {input: [5, $n]}

  - name: long
    dtypes: floats
    matrix:
      - {shape: [3, 4099], axis: 1}
      - {shape: [4099, 2], axis: 0}
    attrs: {axis: $axis}
    inputs: {input: $shape}

  - name: nearly_uniform
    dtypes: floats
    inputs: {input: {shape: [4, 257], normal: [0, 0.3]}}

  - name: needs_a_shift
    note: Without the maximum taken off, exp overflows or vanishes in every dtype.
    dtypes: floats
    matrix: {mean: [-1000, 1000]}
    inputs: {input: {shape: [6, 33], normal: [$mean, 4]}}

  - name: rows_far_apart
    note: Each row needs its own maximum.
    dtypes: floats
    inputs: {input: {values: [[1000, 996, 992], [-1000, -996, -992], [0.5, -1, 2]]}}

  - name: wide_spread
    dtypes: floats
    inputs: {input: {shape: [6, 33], normal: [0, 30]}}

  - name: rising
    note: A running maximum changes at every step.
    dtypes: [float16, float32]
    inputs: {input: {shape: [2, 513], linspace: [-20, 20]}}

  - name: masked
    dtypes: floats
    matrix: {mask: [-inf, min]}
    inputs: {input: {shape: [12, 17], special: [$mask]}}

  - name: wholly_masked
    dtypes: floats
    inputs: {input: {values: [[-inf, -inf, -inf], [min, min, min], [1, 2, 3]]}}

  - name: limits
    dtypes: floats
    inputs: {input: {values: [[max, min, 0], [max, max, 0], [tiny, 0, 1]]}}
    backward: false

  - name: nan
    dtypes: [float16, float32]
    inputs:
      input: {shape: [23, 17], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, -0.5, 2.5, -4, 0.75, -1.5, 3.5, 5, -0.25, 1.25, 6, -5, 2.25, nan]}

  - name: infinity
    dtypes: [float16, float32]
    inputs:
      input: {shape: [23, 17], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, -0.5, 2.5, -4, 0.75, -1.5, 3.5, 5, -0.25, 1.25, 6, -5, 2.25, inf]}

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

  - name: softmax_opset11
    note: Before opset 13 the input is flattened to 2-D at axis, so four equal values get 1/4.
    opset: 11
    attrs: {axis: 1}
    inputs: {input: {shape: [1, 2, 2], values: [0.0]}}
    backward: false
    expect: {output: {shape: [1, 2, 2], values: [0.25]}}

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    attrs: {axis: $axis}
    inputs: {input: [2, 3]}
    raises: true
