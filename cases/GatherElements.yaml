op: GatherElements
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    attrs: {axis: 1}
    inputs: {data: [17, 13], indices: {shape: [17, 40], randint: [0, 13]}}

  - name: axes
    dtypes: floats
    matrix: {axis: [1, -1, -3], index: [int64, int32]}
    attrs: {axis: $axis}
    inputs: {data: [4, 4, 4], indices: {shape: [4, 4, 4], dtype: $index, randint: [-4, 4]}}

  - name: indices_smaller_than_data
    matrix: {axis: [0, 1, 2], shape: [[2, 3, 2], [1, 1, 1]]}
    attrs: {axis: $axis}
    inputs: {data: [4, 5, 6], indices: {shape: $shape, randint: [0, 4]}}

  - name: one_element_many_times
    dtypes: [float32, float64]
    inputs: {data: [3], indices: {shape: [4099], values: [1]}}

  - name: empty
    matrix: {shape: [[0, 4], [2, 0]]}
    inputs: {data: [3, 4], indices: $shape}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    attrs: {axis: 1}
    inputs: {data: {shape: [5, 13], special: true}, indices: {shape: [5, 33], randint: [0, 13]}}
    backward: {upstream: {special: [nan, inf]}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {data: {shape: [5, 7], layout: $layout}, indices: {shape: [3, 7], randint: [0, 5], layout: $layout}}

  - name: invalid_indices
    dtypes: [float32]
    matrix: {indices: [[[3, 0]], [[-4, 0]], [[4294967296, 0]], [0, 1], [[0, 1, 2]]]}
    inputs: {data: [3, 2], indices: {values: $indices}}
    raises: true
