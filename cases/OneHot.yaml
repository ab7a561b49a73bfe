op: OneHot
dtypes: [float32]
cases:
  - name: values
    dtypes: all
    inputs:
      indices: {shape: [3, 5], dtype: int64, randint: [0, 17]}
      depth: {values: 17, dtype: int64}
      values: {values: [0, 1], dtype: $dtype}

  - name: axes
    dtypes: [floats, int64]
    matrix: {axis: [0, 1, -2, -3]}
    attrs: {axis: $axis}
    inputs:
      indices: {shape: [4, 4], dtype: int64, randint: [0, 4]}
      depth: {values: [4], dtype: int64, const: true}
      values: {values: [-2.0, 5.0]}

  - name: sums_round_to_nearest
    note: Each gradient is one exact sum, which lies nearer to the 16-bit number above it.
    dtypes: [float16, bfloat16]
    inputs: {indices: {values: [0, 0], dtype: int64}, depth: {values: 2, dtype: int64}, values: [2]}
    backward: {upstream: {values: [[4096, 4096], [31, 27]]}}
    tolerance: exact

  - name: index_types
    dtypes: [floats, integers]
    attrs: {axis: 0}
    inputs:
      indices: {values: [[0, 3, 1], [4, 9, 2]]}
      depth: {values: 5}
      values: {values: [0.1, 0.9], dtype: float32}

  - name: negative_and_out_of_range
    dtypes: [float32, int32, int64]
    inputs:
      indices: {values: [-1, -4, -5, 4, 3, 0, 100, -100]}
      depth: {values: 4}
      values: {values: [0.1, 0.9], dtype: float32}

  - name: fractional_indices
    note: Both indices and depth are truncated.
    inputs:
      indices: {values: [0.9, 1.5, -0.5, -1.5, 3.99]}
      depth: {values: 4.7}
      values: {values: [0, 1]}
    backward: false

  - name: far_indices
    inputs:
      indices: {values: [4294967297, max, min, 1], dtype: int64}
      depth: {values: 3, dtype: int64}
      values: {values: [0, 1]}

  - name: infinite_values
    note: off + mask * (on - off) would give NaN.
    inputs:
      indices: {values: [2, 0], dtype: int64}
      depth: {values: 3, dtype: int64}
      values: {values: [-inf, 0]}

  - name: degenerate
    weak: By one reading of ONNX a scalar index is invalid, so an error passes too.
    matrix: {shape: [[], [0], [2, 0]]}
    inputs:
      indices: {shape: $shape, dtype: int64, values: [0]}
      depth: {values: 1, dtype: int64}
      values: [2]

  - name: axis_out_of_range
    attrs: {axis: 2}
    inputs: {indices: {values: [0, 1], dtype: int64}, depth: {values: 2, dtype: int64}, values: [2]}
    raises: true
