op: Concat
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    attrs: {axis: 1}
    inputs: [[3, 17], [3, 1], [3, 33]]

  - name: equal_parts
    dtypes: floats
    matrix: {axis: [0, 1, -1, -3]}
    attrs: {axis: $axis}
    inputs: [[2, 3, 4], [2, 3, 4]]

  - name: one_part
    attrs: {axis: 0}
    inputs: [[3, 4]]

  - name: many_parts
    attrs: {axis: -1}
    inputs: [[2, 1], [2, 2], [2, 3], [2, 1], [2, 1], [2, 5], [2, 1], [2, 2], [2, 1], [2, 4]]

  - name: empty_parts
    matrix:
      - {first: [2, 0], second: [2, 3], third: [2, 0]}
      - {first: [2, 3], second: [2, 0], third: [2, 1]}
      - {first: [2, 0], second: [2, 0], third: [2, 0]}
      - {first: [0, 2], second: [0, 3], third: [0, 1]}
    attrs: {axis: 1}
    inputs: [$first, $second, $third]

  - name: edge_values
    dtypes: [floats, int64, uint64]
    attrs: {axis: 0}
    inputs: [{shape: [33], special: true}, {shape: [17], special: true, const: true}]

  - name: mixed_layouts
    matrix: {layout: [transposed, strided, channels_last]}
    attrs: {axis: 1}
    inputs: [{shape: [2, 3, 4, 5], layout: $layout}, {shape: [2, 2, 4, 5], layout: channels_last}]

  - name: shapes_disagree
    dtypes: [float32]
    matrix: {other: [[3, 3], [2], [1, 3], [3, 0]]}
    attrs: {axis: 1}
    inputs: [[2, 3], $other]
    raises: true

  - name: axis_out_of_range
    dtypes: [float32]
    attrs: {axis: 2}
    inputs: [[2, 3], [2, 3]]
    raises: true
