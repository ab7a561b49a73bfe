op: GatherND
dtypes: [float32, int64]
cases:
  - name: slices
    dtypes: all
    attrs: {batch_dims: 1}
    inputs: {data: [2, 3, 3, 17], indices: {shape: [2, 5, 4, 2], randint: [0, 3]}}

  - name: tuple_lengths
    matrix: {shape: [[1], [3], [6, 1], [6, 3], [2, 1, 3, 2]]}
    inputs: {data: [3, 4, 5], indices: {shape: $shape, randint: [-3, 3]}}

  - name: batches
    dtypes: [floats, int32]
    matrix:
      - {batch_dims: 1, indices: [3, 1]}
      - {batch_dims: 1, indices: [3, 5, 2]}
      - {batch_dims: 2, indices: [3, 3, 1]}
      - {batch_dims: 2, indices: [3, 3, 4, 2]}
    attrs: {batch_dims: $batch_dims}
    inputs: {data: [3, 3, 4, 5], indices: {shape: $indices, randint: [-3, 3]}}

  - name: narrow_indices
    opset: 29
    attrs: {batch_dims: 1}
    inputs: {data: [2, 4, 5], indices: {shape: [2, 3, 2], dtype: int32, randint: [-4, 4]}}

  - name: one_element_many_times
    dtypes: [float32, float64]
    inputs: {data: [2, 3], indices: {shape: [4099, 2], values: [1, 2]}}

  - name: empty
    matrix:
      - {data: [3, 4], indices: [0, 1]}
      - {data: [3, 0], indices: [2, 1]}
    inputs: {data: $data, indices: {shape: $indices, values: [1]}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [5, 13], special: true}, indices: {values: [[4], [0], [2], [2]], const: true}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {data: {shape: [5, 7], layout: $layout}, indices: {shape: [6, 2], randint: [0, 5], layout: $layout}}

  - name: invalid_indices
    dtypes: [float32]
    matrix: {indices: [[3, 0], [0, 4], [0, -5], [0, 0, 0]]}
    inputs: {data: [3, 4], indices: {values: [$indices]}}
    raises: true
