op: Unique
dtypes: [float32, int64]
outputs: [Y, inverse_indices, counts]
cases:
  - name: flattened
    dtypes: all
    inputs: {X: {shape: [5, 13], randint: [-9, 10]}}

  - name: first_occurrences
    dtypes: all
    attrs: {sorted: 0, axis: 1}
    inputs: {X: {values: [[1, 0, 1, 0, 1, 0], [1, 1, 0, 1, 1, 0]]}}
    outputs: [Y, indices, inverse_indices, counts]

  - name: orders
    matrix: {sorted: [0, 1], axis: [null, 0, -1]}
    attrs: {sorted: $sorted, axis: $axis}
    inputs: {X: {shape: [33], randint: [-5, 6]}}
    outputs: [Y, indices, inverse_indices, counts]

  - name: slices
    matrix:
      - {axis: 0, shape: [17, 2]}
      - {axis: 1, shape: [2, 33, 2]}
      - {axis: -1, shape: [1, 2, 17]}
    attrs: {axis: $axis}
    inputs: {X: {shape: $shape, randint: [-1, 1]}}

  - name: values_only
    dtypes: floats
    inputs: {X: [65]}
    outputs: [Y]

  - name: zeros_and_infinities
    dtypes: floats
    inputs: {X: {values: [inf, 0, -inf, -0.0, max, inf, tiny, 1, 1+eps]}}

  - name: large_integers
    dtypes: [int64, uint64]
    inputs: {X: {values: [max, max-1, 9007199254740993, 9007199254740992, min, max]}}

  - name: degenerate
    matrix: {shape: [[], [1], [0], [2, 0]]}
    inputs: {X: $shape}

  - name: strided
    inputs: {X: {shape: [5, 7], randint: [0, 9], layout: transposed}}
