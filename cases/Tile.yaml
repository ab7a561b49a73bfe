op: Tile
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    inputs: {input: [13, 17], repeats: {values: [2, 3]}}

  - name: repeats
    matrix: {repeats: [[1, 1, 1], [3, 1, 1], [1, 2, 1], [1, 1, 5], [2, 2, 1], [2, 3, 2]]}
    inputs: {input: [2, 3, 4], repeats: {values: $repeats, const: true}}

  - name: axes_of_one
    matrix: {repeats: [[4, 1, 1], [2, 1, 3], [1, 2, 33]]}
    inputs: {input: [1, 3, 1], repeats: {values: $repeats}}

  - name: degenerate
    matrix:
      - {shape: [], repeats: []}
      - {shape: [2, 3], repeats: [0, 2]}
      - {shape: [2, 0], repeats: [2, 2]}
    inputs: {input: $shape, repeats: {values: $repeats}}

  - name: many_copies
    dtypes: floats
    inputs: {input: [5], repeats: {values: [4099]}}
    backward: {upstream: {normal: [0.5, 1]}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {input: {shape: [3, 11], special: true}, repeats: {values: [1, 2]}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [3, 5], layout: $layout}, repeats: {values: [2, 2]}}

  - name: invalid_repeats
    dtypes: [float32]
    matrix: {repeats: [[2], [2, -1]]}
    inputs: {input: [2, 3], repeats: {values: $repeats}}
    raises: true
