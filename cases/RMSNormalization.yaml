op: RMSNormalization
cases:
  - name: along_axes
    dtypes: floats
    matrix:
      - {axis: null, normalised: [17]}
      - {axis: 1, normalised: [5, 17]}
      - {axis: -3, normalised: [4, 5, 17]}
    attrs: {axis: $axis}
    inputs: {X: [4, 5, 17], scale: $normalised}

  - name: epsilon
    dtypes: floats
    attrs: {epsilon: 0.5}
    inputs: {X: [8, 33], scale: [33]}

  - name: broadcast_scale
    dtypes: floats
    matrix: {shape: [[6], [5, 1]]}
    attrs: {axis: 1}
    inputs: {X: [4, 5, 6], scale: $shape}

  - name: scale_of_another_dtype
    dtypes: [float16, bfloat16]
    inputs: {X: [8, 33], scale: {shape: [33], dtype: float32}}

  - name: float64_statistics
    dtypes: floats
    attrs: {stash_type: 11}
    inputs: {X: [8, 33], scale: [33]}

  - name: lengths
    matrix: {n: [2, 17, 65]}
    inputs: {X: [3, $n], scale: [$n]}

  - name: many_rows
    dtypes: floats
    inputs: {X: [2050, 6], scale: [6]}

  - name: one_element
    inputs: {X: [3, 1], scale: [1]}
    backward: false

  - name: long
    dtypes: floats
    inputs: {X: {shape: [3, 4099], normal: [0.5, 1]}, scale: [4099]}

  - name: small_spread
    note: The default epsilon decides the result.
    dtypes: floats
    inputs: {X: {shape: [4, 65], normal: [0, 0.002]}, scale: [65]}

  - name: squares_past_float16
    dtypes: [float16]
    inputs: {X: {shape: [4, 65], normal: [0, 1000]}, scale: [65]}

  - name: magnitudes
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-12, 1e12]}
    inputs: {X: {shape: [4, 65], normal: [0, $scale]}, scale: [65]}

  - name: constant
    dtypes: [float16, float32]
    matrix: {value: [0, 3]}
    inputs: {X: {shape: [4, 65], values: [$value]}, scale: [65]}
    backward: false

  - name: not_finite
    matrix: {value: [nan, inf]}
    inputs:
      X: {shape: [11, 4], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, $value]}
      scale: [4]
    backward: {wrt: [X]}

  - name: empty_batch
    inputs: {X: [0, 5], scale: [5]}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [5, 6, 7], layout: $layout}, scale: [7]}

  - name: scale_of_the_wrong_length
    inputs: {X: [2, 5], scale: [4]}
    raises: true

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    attrs: {axis: $axis}
    inputs: {X: [2, 3], scale: [3]}
    raises: true
