op: Compress
dtypes: [float32, int64]
cases:
  - name: flattened
    dtypes: [floats, int64]
    inputs: {input: [5, 13], condition: {shape: [65], values: [1, 0, 1, 1, 0]}}

  - name: columns
    dtypes: all
    attrs: {axis: 1}
    inputs: {input: [3, 35], condition: {shape: [35], values: [1, 0, 1, 1, 0]}}

  - name: axes
    dtypes: [floats, int32]
    matrix: {axis: [0, 1, -1]}
    attrs: {axis: $axis}
    inputs: {input: [4, 4, 4], condition: {values: [0, 1, 0, 1]}}

  - name: short_condition
    matrix: {axis: [null, 0, 1]}
    attrs: {axis: $axis}
    inputs: {input: [5, 17], condition: {values: [1, 0, 1], const: true}}

  - name: all_or_none
    matrix: {condition: [[1, 1, 1], [0, 0, 0], []]}
    attrs: {axis: 1}
    inputs: {input: [2, 3], condition: {values: $condition}}

  - name: empty
    attrs: {axis: 1}
    inputs: {input: [0, 3], condition: {values: [1, 0, 1]}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    attrs: {axis: 0}
    inputs: {input: {shape: [4, 17], special: true}, condition: {values: [1, 1, 0, 1]}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [3, 5], layout: $layout}, condition: {shape: [15], values: [1, 0, 1]}}

  - name: axis_out_of_range
    dtypes: [float32]
    attrs: {axis: 2}
    inputs: {input: [2, 3], condition: {values: [1, 0]}}
    raises: true
