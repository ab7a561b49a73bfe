op: Flatten
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    attrs: {axis: 2}
    inputs: {input: [2, 3, 17]}

  - name: default_axis
    inputs: {input: [2, 3, 17]}

  - name: axes
    dtypes: [floats, int32]
    matrix: {axis: [0, 2, 4, -1, -4]}
    attrs: {axis: $axis}
    inputs: {input: [2, 3, 4, 5]}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {input: {shape: [5, 1, 13], special: true}}

  - name: degenerate
    matrix:
      - {shape: [], axis: 0}
      - {shape: [5], axis: 1}
      - {shape: [2, 0, 3], axis: 1}
      - {shape: [2, 0, 3], axis: 2}
    attrs: {axis: $axis}
    inputs: {input: $shape}

  - name: strided
    matrix: {layout: [transposed, channels_last]}
    inputs: {input: {shape: [2, 3, 4, 5], layout: $layout}}

  - name: is_a_view
    inputs: {input: [2, 3, 4]}
    aliases: {output: input}
    backward: false
