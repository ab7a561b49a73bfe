op: TensorScatter
dtypes: [float32]
cases:
  - name: decode
    dtypes: all
    inputs: {past_cache: [3, 2, 7, 5], update: [3, 2, 1, 5], write_indices: {values: [0, 6, 3]}}

  - name: prefill
    dtypes: floats
    matrix: {length: [3, 7]}
    inputs: {past_cache: [2, 2, 7, 5], update: [2, 2, $length, 5]}

  - name: circular
    dtypes: all
    attrs: {mode: circular, axis: 1}
    inputs: {past_cache: [4, 5, 2, 17], update: [4, 3, 2, 17], write_indices: {values: [0, 4, 5, 13]}}

  - name: more_heads_than_positions
    note: Only the position wraps, not the other coordinates.
    attrs: {mode: circular}
    inputs: {past_cache: [3, 4, 2, 3], update: [3, 4, 1, 3], write_indices: {values: [1, 2, 3]}}

  - name: far_positions
    attrs: {mode: circular}
    inputs: {past_cache: [2, 7, 3], update: [2, 3, 3], write_indices: {values: [4294967297, 9007199254740993]}}

  - name: axes
    matrix:
      - {axis: -1, update: [2, 4, 2]}
      - {axis: 1, update: [2, 2, 4]}
    attrs: {axis: $axis}
    inputs: {past_cache: [2, 4, 4], update: $update, write_indices: {values: [2, 1], const: true}}

  - name: no_update
    inputs: {past_cache: [2, 4, 3], update: [2, 0, 3], write_indices: {values: [1, 4]}}

  - name: edge_values
    dtypes: [floats, int64]
    inputs:
      past_cache: {shape: [2, 3, 17], special: true}
      update: {shape: [2, 1, 17], special: true}
      write_indices: {values: [2, 0]}

  - name: past_the_end
    inputs: {past_cache: [2, 4, 3], update: [2, 2, 3], write_indices: {values: [0, 3]}}
    raises: true
