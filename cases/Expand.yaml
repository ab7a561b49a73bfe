op: Expand
cases:
  - name: both_ways
    matrix: {index: [int64, int32]}
    inputs:
      input: [3, 1]
      shape: {values: [2, 1, 6], dtype: $index, const: true}

  - name: target_smaller_than_input
    matrix: {index: [int64, int32]}
    inputs:
      input: [3, 1]
      shape: {values: [2, 1, 1], dtype: $index, const: true}

  - name: scalar
    matrix: {index: [int64, int32]}
    inputs:
      input: {shape: [], values: [3.0]}
      shape: {values: [2, 1, 6], dtype: $index, const: true}

  - name: plain
    dtypes: all
    inputs: {input: [13, 1, 17], shape: {values: [2, 13, 3, 17]}}

  - name: shapes
    dtypes: [float32, int64]
    matrix:
      - {from: [3, 4], to: [3, 4]}
      - {from: [2, 3, 1], to: [33]}
      - {from: [3, 4], to: []}
      - {from: [], to: []}
      - {from: [1, 3, 1, 2], to: [2, 1, 5, 1]}
    inputs: {input: $from, shape: {values: $to}}

  - name: empty
    matrix: {from: [[1, 3], [0, 1]], const: [true, false]}
    inputs: {input: $from, shape: {values: [0, 3], const: $const}}

  - name: many_copies
    dtypes: floats
    inputs: {input: [5], shape: {values: [4099, 5]}}
    backward: {upstream: {normal: [0.5, 1]}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {input: {shape: [33, 1], special: true}, shape: {values: [33, 3]}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [3, 1, 5], layout: $layout}, shape: {values: [3, 4, 5]}}

  - name: is_a_view
    matrix: {index: [int64, int32]}
    inputs:
      input: [3, 1]
      shape: {values: [2, 1, 6], dtype: $index, const: true}
    aliases: {output: input}
    backward: false

  - name: sizes_disagree
    matrix: {index: [int64, int32]}
    inputs:
      input: [5, 4, 3]
      shape: {values: [3, 4, 2], dtype: $index, const: true}
    raises: true

  - name: sizes_disagree_and_the_message_says_so
    matrix: {index: [int64, int32]}
    inputs:
      input: [5, 4, 3]
      shape: {values: [3, 4, 2], dtype: $index, const: true}
    raises: {torch: must match|broadcast}
