op: ReverseSequence
dtypes: [float32, int64]
cases:
  - name: time_first
    dtypes: all
    inputs: {input: [5, 4, 3], sequence_lens: {values: [5, 1, 4, 2]}}

  - name: batch_first
    dtypes: all
    matrix: {shape: [[4, 4], [4, 33, 2, 3]]}
    attrs: {batch_axis: 0, time_axis: 1}
    inputs: {input: $shape, sequence_lens: {values: [3, 4, 1, 2], const: true}}

  - name: length_zero
    inputs: {input: [3, 3, 2], sequence_lens: {values: [0, 3, 0]}}

  - name: empty
    inputs: {input: [3, 0, 2], sequence_lens: {values: []}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {input: {shape: [17, 3], special: true}, sequence_lens: {values: [17, 9, 2]}}

  - name: strided
    inputs: {input: {shape: [4, 2, 3], layout: transposed}, sequence_lens: {values: [4, 3]}}

  - name: invalid_lengths
    dtypes: [float32]
    matrix: {lengths: [[4, 1], [-1, 1], [1, 1, 1]]}
    inputs: {input: [3, 2], sequence_lens: {values: $lengths}}
    raises: true
