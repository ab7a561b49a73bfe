op: Det
dtypes: floats
cases:
  - name: sizes
    matrix: {n: [1, 2, 3, 4, 5, 9]}
    inputs: {x: [3, $n, $n]}

  - name: one_matrix
    inputs: {x: [6, 6]}

  - name: many_matrices
    inputs: {x: [9, 25, 3, 3]}

  - name: past_a_vector_width
    matrix: {n: [17, 33, 65]}
    dtypes: [float32, float64]
    inputs: {x: {shape: [2, $n, $n], normal: [0, 0.3]}}
    backward: false

  - name: needs_pivoting
    note: The first has a zero pivot, the second a tiny one; the third is an odd permutation.
    inputs:
      x:
        values:
          - [[0, 2, 1], [3, 1, 4], [1, 5, 9]]
          - [[1e-7, 2, 1], [3, 1, 4], [1, 5, 9]]
          - [[0, 1, 0], [1, 0, 0], [0, 0, 1]]

  - name: singular
    note: The gradient of a singular matrix's determinant is its cofactors, which are not all zero.
    dtypes: [float32, float64]
    inputs:
      x:
        values:
          - [[1, 2, 4], [2, 4, 8], [1, 5, 9]]
          - [[0, 2, 1], [0, 1, 4], [0, 5, 9]]
          - [[2, 0, 1], [1, 3, 0], [0, 1, 4]]

  - name: rows_of_unlike_scale
    weak: The smallest cofactors are judged beside the largest.
    dtypes: [float32, float64]
    inputs: {x: {values: [[2e12, 1e12, -3e12], [1, 4, 2], [-5e-12, 1e-12, 2e-12]]}}

  - name: large_mean
    dtypes: [float32, float64]
    inputs: {x: {shape: [4, 5, 5], normal: [100, 1]}}

  - name: extreme_magnitudes
    dtypes: [float32, float64]
    matrix: {scale: [1e-11, 1e11]}
    inputs: {x: {shape: [4, 3, 3], normal: [0, $scale]}}

  - name: nan
    dtypes: [float32, float64]
    inputs: {x: {values: [[[nan, 1], [2, 3]], [[1, 2], [nan, 3]], [[1, 2], [3, nan]], [[1, 2], [3, 4]]]}}
    backward: false

  - name: empty
    note: A matrix with no rows has the determinant 1.
    dtypes: [float32]
    matrix: {shape: [[0, 3, 3], [2, 0, 0]]}
    inputs: {x: $shape}
    backward: false

  - name: strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {x: {shape: [3, 5, 5], layout: $layout}}

  - name: not_square
    dtypes: [float32]
    raises: true
    matrix: {shape: [[2, 3], [4]]}
    inputs: {x: $shape}
