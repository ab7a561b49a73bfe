op: Gather
dtypes: [float32, int64]
cases:
  - name: columns
    dtypes: all
    attrs: {axis: 1}
    inputs: {data: [5, 17], indices: {shape: [33], randint: [0, 17]}}

  - name: rows
    dtypes: [floats, int64]
    inputs: {data: [13, 17], indices: {shape: [4, 10], randint: [0, 13]}}

  - name: axes
    dtypes: floats
    matrix: {axis: [1, -1, -3], index: [int64, int32]}
    attrs: {axis: $axis}
    inputs: {data: [5, 5, 5], indices: {shape: [2, 4], dtype: $index, randint: [-5, 5]}}

  - name: no_repeats
    dtypes: floats
    inputs: {data: [5, 33], indices: {values: [3, 0, -1], const: true}}
    tolerance: exact

  - name: scalar_index
    matrix: {shape: [[5], [2, 3, 4]], index: [0, -1]}
    attrs: {axis: -1}
    inputs: {data: $shape, indices: {values: $index}}

  - name: one_row_many_times
    dtypes: [float32, float64]
    inputs: {data: [3, 4], indices: {shape: [4099], values: [1]}}

  - name: far_rows
    note: Positions past what 16 bits can count.
    dtypes: [float16, uint8]
    inputs: {data: [70000], indices: {values: [69999, 65536, 32768, 2049, -70000]}}

  - name: empty
    matrix:
      - {data: [3, 4], indices: [0]}
      - {data: [3, 0], indices: [2]}
      - {data: [0, 4], indices: [2, 0]}
    inputs: {data: $data, indices: {shape: $indices, values: [1]}}

  - name: edge_values
    note: An infinity in one row must not reach another, as it would through a one-hot product.
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [5, 13], special: true}, indices: {values: [4, 0, 2, 2, 1]}}
    backward: {upstream: {special: [nan, inf]}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {data: {shape: [5, 7], layout: $layout}, indices: {shape: [3, 2], randint: [0, 5], layout: $layout}}

  - name: index_out_of_range
    dtypes: [float32]
    matrix: {index: [3, -4, 4294967296, min]}
    inputs: {data: [3, 4], indices: {values: [0, $index]}}
    raises: true

  - name: axis_out_of_range
    dtypes: [float32]
    attrs: {axis: 2}
    inputs: {data: [3, 4], indices: {values: [0]}}
    raises: true
