op: Unsqueeze
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    inputs: {data: [3, 17], axes: {values: [1]}}

  - name: axes
    matrix: {axes: [[0], [-1], [3, 0], [-1, -4], [4, -3, 1], []], const: [true, false]}
    inputs: {data: [3, 5], axes: {values: $axes, const: $const}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [5, 13], special: true}, axes: {values: [0]}}

  - name: degenerate
    matrix: {shape: [[], [1], [0, 3]]}
    inputs: {data: $shape, axes: {values: [0, -1]}}

  - name: is_a_view
    matrix: {layout: [contiguous, transposed]}
    inputs: {data: {shape: [3, 4], layout: $layout}, axes: {values: [1], const: true}}
    aliases: {expanded: data}
    backward: false

  - name: axis_out_of_range
    dtypes: [float32]
    inputs: {data: [3, 5], axes: {values: [3]}}
    raises: true
