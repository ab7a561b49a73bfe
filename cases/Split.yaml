op: Split
dtypes: [float32, int64]
cases:
  - name: sizes
    dtypes: all
    attrs: {axis: 1}
    inputs: {input: [3, 51], split: {values: [17, 1, 33]}}

  - name: equal_parts
    dtypes: floats
    matrix: {axis: [0, 1, -1]}
    attrs: {axis: $axis, num_outputs: 3}
    inputs: {input: [6, 3, 9]}

  - name: last_part_smaller
    matrix: {length: [7, 10, 33]}
    attrs: {axis: -1, num_outputs: 4}
    inputs: {input: [2, $length]}

  - name: one_part
    attrs: {num_outputs: 1}
    inputs: {input: [3, 4]}

  - name: empty_parts
    matrix:
      - {shape: [5, 2], split: [0, 5, 0]}
      - {shape: [0, 2], split: [0, 0]}
      - {shape: [5, 0], split: [2, 3]}
    inputs: {input: $shape, split: {values: $split, const: true}}

  - name: one_part_used
    dtypes: floats
    inputs: {input: [9, 2], split: {values: [2, 3, 4]}}
    outputs: [outputs1]

  - name: equal_without_num_outputs
    opset: 13
    dtypes: [floats, int64]
    attrs: {axis: 1}
    inputs: {input: [2, 9]}
    outputs: [outputs0, outputs1, outputs2]

  - name: sizes_at_13
    opset: 13
    inputs: {input: [5, 2], split: {values: [1, 4]}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {input: {shape: [65], special: true}, split: {values: [32, 33]}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    attrs: {num_outputs: 2}
    inputs: {input: {shape: [6, 5], layout: $layout}}

  - name: invalid_sizes
    dtypes: [float32]
    matrix: {split: [[2, 2], [3, 3], [6, -1]]}
    inputs: {input: [5], split: {values: $split}}
    raises: true
