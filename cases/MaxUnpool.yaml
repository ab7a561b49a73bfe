op: MaxUnpool
cases:
  - name: ranks
    dtypes: floats
    matrix:
      - {x: [1, 2, 3], kernel: [2], at: [1, 2, 5, 6, 9, 10]}
      - {x: [2, 1, 2, 2], kernel: [2, 3], at: [1, 11, 12, 22, 32, 27, 43, 47]}
      - {x: [1, 2, 1, 1, 2], kernel: [2, 2, 2], at: [13, 2, 20, 31]}
    attrs: {kernel_shape: $kernel, strides: $kernel}
    inputs: {X: $x, I: {shape: $x, values: $at}}

  - name: default_strides
    attrs: {kernel_shape: [2, 2]}
    inputs: {X: [1, 1, 2, 2], I: {shape: [1, 1, 2, 2], values: [0, 2, 4, 8]}}

  - name: pads
    dtypes: floats
    matrix: {pads: [[1, 1, 1, 1], [0, 2, 2, 0]]}
    attrs: {kernel_shape: [3, 3], strides: [2, 2], pads: $pads}
    inputs: {X: [1, 2, 2, 2], I: {shape: [1, 2, 2, 2], values: [0, 2, 6, 8, 12, 10, 16, 17]}}

  - name: output_shape
    note: Indices count through the result, as MaxPool's counted through its input.
    dtypes: floats
    attrs: {kernel_shape: [2, 2], strides: [2, 2]}
    inputs:
      X: [1, 2, 2, 2]
      I: {shape: [1, 2, 2, 2], values: [6, 3, 10, 18, 25, 32, 41, 43]}
      output_shape: {values: [1, 2, 5, 5], const: true}

  - name: repeated_indices
    note: Overlapping windows share a winner.
    attrs: {kernel_shape: [2]}
    inputs: {X: {shape: [1, 1, 4], values: [7, 7, 3, 5]}, I: {shape: [1, 1, 4], values: [1, 1, 2, 4]}}

  - name: not_finite
    attrs: {kernel_shape: [2], strides: [2]}
    inputs: {X: {shape: [1, 1, 4], values: [.nan, -.inf, -0.0, .inf]}, I: {shape: [1, 1, 4], values: [1, 2, 5, 6]}}

  - name: invalid
    raises: true
    matrix: {at: [[0, 4], [-1, 2]]}
    attrs: {kernel_shape: [2], strides: [2]}
    inputs: {X: [1, 1, 2], I: {shape: [1, 1, 2], values: $at}}
