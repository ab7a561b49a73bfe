op: ScatterND
dtypes: [float32]
cases:
  - name: replacing
    dtypes: all
    inputs: {data: [3, 4, 17], indices: {values: [[2, 3], [0, -3], [-2, 0]]}, updates: [3, 17]}

  - name: reductions
    dtypes: [floats, int32, int64]
    matrix: {reduction: [add, mul, max, min]}
    attrs: {reduction: $reduction}
    inputs: {data: [4, 4, 17], indices: {shape: [4, 8, 2], randint: [-4, 4]}, updates: [4, 8, 17]}

  - name: other_integers
    dtypes: [int8, int16, uint8, uint16, uint32, uint64]
    attrs: {reduction: add}
    inputs: {data: [5], indices: {values: [[0], [3], [3], [0], [1]]}, updates: [5]}

  - name: booleans
    dtypes: [bool]
    matrix: {reduction: [add, mul, max, min]}
    attrs: {reduction: $reduction}
    inputs: {data: [33], indices: {shape: [33, 1], randint: [0, 33]}, updates: [33]}

  - name: mean
    opset: 29
    dtypes: [floats, int32, int64]
    attrs: {reduction: mean}
    inputs: {data: [13, 17], indices: {shape: [26, 1], dtype: int32, randint: [0, 13]}, updates: [26, 17]}

  - name: tuple_lengths
    matrix:
      - {indices: [1], updates: [4, 5]}
      - {indices: [3], updates: []}
      - {indices: [9, 3], updates: [9]}
      - {indices: [2, 1, 3, 1], updates: [2, 1, 3, 4, 5]}
    attrs: {reduction: add}
    inputs: {data: [3, 4, 5], indices: {shape: $indices, randint: [-3, 3], const: true}, updates: $updates}

  - name: whole_tensor
    note: A tuple of no indices names all of the data.
    attrs: {reduction: add}
    inputs: {data: [3, 4], indices: [2, 0], updates: [2, 3, 4]}

  - name: long_sum
    dtypes: [float32, float64]
    attrs: {reduction: add}
    inputs: {data: [3, 2], indices: {shape: [4099, 1], values: [1]}, updates: [4099, 2]}

  - name: zero_factors
    attrs: {reduction: mul}
    inputs:
      data: {values: [2, 3, 0, 5]}
      indices: {values: [[0], [0], [1], [1], [2]]}
      updates: {values: [0, 1.5, 0, 0, 7]}

  - name: infinities
    matrix: {reduction: [add, max, min]}
    attrs: {reduction: $reduction}
    inputs:
      data: {shape: [3, 17], special: [inf, -inf]}
      indices: {values: [[0], [2], [0]]}
      updates: {shape: [3, 17], special: [inf, -inf]}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [2, 33], special: true}, indices: {values: [[1]]}, updates: {shape: [1, 33], special: true}}

  - name: large_integers
    dtypes: [int64]
    matrix: {reduction: [add, max, min]}
    attrs: {reduction: $reduction}
    inputs:
      data: {values: [9007199254740993, 9007199254740993]}
      indices: {values: [[0], [1]]}
      updates: {values: [9007199254740992, 9007199254740994]}

  - name: no_updates
    inputs: {data: [3, 4], indices: [0, 1], updates: [0, 4]}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {data: {shape: [5, 7], layout: $layout}, indices: {values: [[4], [1]]}, updates: {shape: [2, 7], layout: $layout}}

  - name: invalid
    matrix:
      - {indices: [[3]], updates: [1, 2]}
      - {indices: [[-4]], updates: [1, 2]}
      - {indices: [[0, 2]], updates: [1]}
      - {indices: [[0]], updates: [1, 3]}
    inputs: {data: [3, 2], indices: {values: $indices}, updates: $updates}
    raises: true
