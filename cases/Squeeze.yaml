op: Squeeze
dtypes: [float32, int64]
cases:
  - name: every_axis_of_one
    dtypes: all
    inputs: {data: [1, 3, 1, 17, 1]}

  - name: axes
    dtypes: [floats, int32]
    matrix: {axes: [[0], [-1], [4, 0], [-3, 0, 4]]}
    inputs: {data: [1, 3, 1, 5, 1], axes: {values: $axes, const: true}}

  - name: axes_at_run_time
    inputs: {data: [1, 3, 1, 5], axes: {values: [2]}}

  - name: no_axes_listed
    note: Only an absent `axes` means all of them.
    matrix: {const: [true, false]}
    inputs: {data: [1, 3, 1], axes: {values: [], const: $const}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [5, 1, 13], special: true}}

  - name: degenerate
    matrix: {shape: [[], [1, 1], [2, 3], [1, 0, 1]]}
    inputs: {data: $shape}

  - name: is_a_view
    matrix: {layout: [contiguous, strided]}
    inputs: {data: {shape: [3, 1, 4], layout: $layout}}
    aliases: {squeezed: data}
    backward: false

  - name: axis_is_not_one
    dtypes: [float32]
    inputs: {data: [1, 3], axes: {values: [1]}}
    raises: true

  - name: axis_out_of_range
    dtypes: [float32]
    matrix: {axis: [2, -3]}
    inputs: {data: [1, 1], axes: {values: [$axis]}}
    raises: true
