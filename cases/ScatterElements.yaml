op: ScatterElements
dtypes: [float32]
cases:
  - name: replacing
    dtypes: all
    attrs: {axis: 1}
    inputs: {data: [3, 17], indices: {values: [[16, 0, 5], [-1, 2, 1], [7, -17, 3]]}, updates: [3, 3]}

  - name: reductions
    dtypes: [floats, int32, int64]
    matrix: {reduction: [add, mul, max, min]}
    attrs: {reduction: $reduction}
    inputs: {data: [13, 17], indices: {shape: [26, 17], randint: [-13, 13]}, updates: [26, 17]}

  - name: other_integers
    dtypes: [int8, int16, uint8, uint16, uint32, uint64]
    attrs: {reduction: add}
    inputs: {data: [5], indices: {values: [0, 3, 3, 0, 1]}, updates: [5]}

  - name: booleans
    dtypes: [bool]
    matrix: {reduction: [add, mul, max, min]}
    attrs: {reduction: $reduction}
    inputs: {data: [33], indices: {shape: [33], randint: [0, 33]}, updates: [33]}

  - name: mean
    opset: 29
    dtypes: [floats, int32, int64]
    attrs: {reduction: mean, axis: -1}
    inputs: {data: [17, 13], indices: {shape: [17, 26], randint: [0, 13]}, updates: [17, 26]}

  - name: updates_smaller_than_data
    matrix: {axis: [0, 1, -1], index: [int64, int32]}
    attrs: {reduction: add, axis: $axis}
    inputs: {data: [4, 5, 6], indices: {shape: [2, 3, 2], dtype: $index, randint: [-4, 4]}, updates: [2, 3, 2]}

  - name: long_sum
    dtypes: [float32, float64]
    attrs: {reduction: add}
    inputs: {data: [3], indices: {shape: [4099], values: [1]}, updates: [4099]}

  - name: zero_factors
    dtypes: [float32, float64]
    attrs: {reduction: mul}
    inputs:
      data: {values: [2, 3, 0, 0, 5]}
      indices: {values: [0, 0, 1, 1, 1, 2, 3, 3]}
      updates: {values: [0, 1.5, 0, 0, 4, 7, 0, 2]}

  - name: ties
    matrix: {reduction: [max, min]}
    attrs: {reduction: $reduction}
    inputs:
      data: {values: [1, 2, 3, 4]}
      indices: {values: [0, 1, 1, 2, 2, 3, 3]}
      updates: {values: [1, 5, 5, 0, 0, 9, -9]}

  - name: infinities
    matrix: {reduction: [add, max, min]}
    attrs: {reduction: $reduction}
    inputs:
      data: {shape: [33], special: [inf, -inf]}
      indices: {shape: [33], randint: [0, 33]}
      updates: {shape: [33], special: [inf, -inf]}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs:
      data: {shape: [2, 33], special: true}
      indices: {shape: [1, 33], randint: [0, 2]}
      updates: {shape: [1, 33], special: true}

  - name: large_integers
    dtypes: [int64]
    matrix: {reduction: [add, max, min]}
    attrs: {reduction: $reduction}
    inputs:
      data: {values: [9007199254740993, 9007199254740993]}
      indices: {values: [0, 1]}
      updates: {values: [9007199254740992, 9007199254740994]}

  - name: no_updates
    matrix: {reduction: [none, add]}
    attrs: {reduction: $reduction}
    inputs: {data: [3, 4], indices: [0, 4], updates: [0, 4]}

  - name: before_reductions
    opset: 13
    inputs: {data: [3, 2], indices: {values: [[2, 0]]}, updates: [1, 2]}

  - name: strided
    matrix: {layout: [transposed, strided]}
    attrs: {reduction: add}
    inputs:
      data: {shape: [5, 7], layout: $layout}
      indices: {shape: [3, 7], randint: [0, 5], layout: $layout}
      updates: {shape: [3, 7], layout: $layout}

  - name: invalid_indices
    matrix: {indices: [[[3, 0]], [[-4, 0]], [[0, 1], [1, 0]]]}
    inputs: {data: [3, 2], indices: {values: $indices}, updates: [1, 2]}
    raises: true
