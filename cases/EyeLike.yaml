op: EyeLike
cases:
  - name: plain
    dtypes: all
    inputs: {input: [5, 17]}

  - name: shifted_and_typed
    dtypes: all
    attrs: {k: 1, dtype: float64}
    inputs: {input: [4, 4]}

  - name: other_dtype
    dtypes: [float64]
    matrix: {to: [float16, float32, int32, int64, uint64, bool]}
    attrs: {dtype: $to}
    inputs: {input: {shape: [3, 4], special: [nan, inf]}}

  - name: diagonals
    matrix: {k: [-9, -3, -1, 2, 4, 9], shape: [[3, 5], [5, 3]]}
    attrs: {k: $k}
    inputs: {input: $shape}

  - name: degenerate
    matrix: {shape: [[1, 1], [0, 3], [3, 0]]}
    inputs: {input: $shape}

  - name: not_a_matrix
    matrix: {shape: [[3], [2, 3, 3]]}
    inputs: {input: $shape}
    raises: true
