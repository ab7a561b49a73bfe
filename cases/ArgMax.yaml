op: ArgMax
cases:
  - name: along_axes
    dtypes: floats
    matrix:
      - {axis: null, keepdims: 1}
      - {axis: 1, keepdims: 0}
      - {axis: -1, keepdims: 0}
    attrs: {axis: $axis, keepdims: $keepdims}
    inputs: {data: [5, 6, 17]}

  - name: ties
    dtypes: [float16, bfloat16, float32, float64, int32]
    matrix: {last: [0, 1], axis: [0, 1]}
    attrs: {axis: $axis, select_last_index: $last}
    inputs: {data: {shape: [9, 33], randint: [0, 4]}}

  - name: signed_zeros_tie
    matrix: {last: [0, 1]}
    attrs: {axis: 1, select_last_index: $last}
    inputs: {data: {values: [[-0.0, 0, -0.0], [0, -0.0, 0]]}}

  - name: lengths
    matrix: {n: [1, 17, 33, 65]}
    attrs: {axis: 1}
    inputs: {data: [40, $n]}

  - name: long
    note: The answer is past what 16 bits hold.
    dtypes: floats
    attrs: {axis: 1}
    inputs: {data: {shape: [2, 70001], linspace: [-9, 9]}}

  - name: empty_result
    attrs: {axis: 1}
    inputs: {data: [0, 3]}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    attrs: {axis: 1}
    inputs: {data: {shape: [5, 6, 7], layout: $layout}}

  - name: infinities
    dtypes: floats
    attrs: {axis: 1}
    inputs:
      data: {values: [[-inf, -inf, -inf], [inf, inf, inf], [max, inf, min], [min, -inf, max]]}

  - name: nan_stays_in_its_row
    attrs: {axis: 1}
    inputs:
      data: {shape: [23, 17], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, -0.5, 2.5, -4, 0.75, -1.5, 3.5, 5, -0.25, 1.25, 6, -5, 2.25, nan]}

  - name: integers
    dtypes: integers
    matrix: {last: [0, 1]}
    attrs: {axis: 1, keepdims: 0, select_last_index: $last}
    inputs: {data: {shape: [9, 17], randint: [0, 20]}}

  - name: integer_limits
    dtypes: integers
    attrs: {axis: 1}
    inputs: {data: {values: [[max-1, max, max-2], [min+1, min+2, min], [1, max, min]]}}

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    attrs: {axis: $axis}
    inputs: {data: [2, 3]}
    raises: true
