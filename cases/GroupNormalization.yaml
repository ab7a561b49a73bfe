op: GroupNormalization
cases:
  - name: groups
    dtypes: floats
    matrix: {groups: [1, 2, 6]}
    attrs: {num_groups: $groups}
    inputs: {X: [2, 6, 4, 5], scale: [6], bias: [6]}

  - name: epsilon
    dtypes: floats
    attrs: {num_groups: 3, epsilon: 0.5}
    inputs: {X: [3, 6, 17], scale: [6], bias: [6]}

  - name: many_channels
    dtypes: floats
    attrs: {num_groups: 7}
    inputs: {X: [2, 210, 3], scale: [210], bias: [210]}

  - name: float64_statistics
    dtypes: floats
    attrs: {num_groups: 3, stash_type: 11}
    inputs: {X: [3, 6, 17], scale: [6], bias: [6]}

  - name: float64_statistics_of_a_large_mean
    dtypes: [float32, float64]
    attrs: {num_groups: 2, stash_type: 11}
    inputs: {X: {shape: [2, 4, 33], normal: [100000, 1]}, scale: [4], bias: [4]}

  - name: ranks
    matrix: {shape: [[3, 8], [2, 8, 1], [2, 8, 2, 3, 3]]}
    attrs: {num_groups: 2}
    inputs: {X: $shape, scale: [8], bias: [8]}

  - name: long
    dtypes: floats
    attrs: {num_groups: 2}
    inputs: {X: {shape: [1, 4, 2051], normal: [0.5, 1]}, scale: [4], bias: [4]}

  - name: large_mean
    note: The variance as E[x²] - E[x]² cancels here.
    weak: So large a mean leaves a right kernel few digits of the gradients.
    dtypes: [float32, float64]
    matrix: {mean: [300, 10000]}
    attrs: {num_groups: 2}
    inputs: {X: {shape: [2, 4, 33], normal: [$mean, 1]}, scale: [4], bias: [4]}

  - name: large_mean_in_16_bits
    dtypes: [float16, bfloat16]
    attrs: {num_groups: 2}
    inputs: {X: {shape: [2, 4, 33], normal: [100, 2]}, scale: [4], bias: [4]}
    backward: false

  - name: small_spread
    note: The default epsilon decides the result.
    dtypes: floats
    attrs: {num_groups: 2}
    inputs: {X: {shape: [2, 4, 33], normal: [0, 0.002]}, scale: [4], bias: [4]}

  - name: squares_past_float16
    dtypes: [float16]
    attrs: {num_groups: 2}
    inputs: {X: {shape: [2, 4, 33], normal: [0, 1000]}, scale: [4], bias: [4]}

  - name: magnitudes
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-12, 1e12]}
    attrs: {num_groups: 2}
    inputs: {X: {shape: [2, 4, 33], normal: [0, $scale]}, scale: [4], bias: [4]}

  - name: constant
    dtypes: [float16, float32]
    matrix: {value: [0, 3]}
    attrs: {num_groups: 2}
    inputs: {X: {shape: [2, 4, 33], values: [$value]}, scale: [4], bias: [4]}
    backward: false

  - name: not_finite
    matrix: {value: [nan, inf]}
    attrs: {num_groups: 2}
    inputs:
      X: {shape: [6, 4, 2], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, $value]}
      scale: [4]
      bias: [4]
    backward: {wrt: [X]}

  - name: empty_batch
    attrs: {num_groups: 2}
    inputs: {X: [0, 4, 3], scale: [4], bias: [4]}

  - name: layouts
    matrix: {layout: [transposed, strided, channels_last]}
    attrs: {num_groups: 2}
    inputs: {X: {shape: [2, 4, 3, 5], layout: $layout}, scale: [4], bias: [4]}

  - name: groups_do_not_divide
    attrs: {num_groups: 4}
    inputs: {X: [2, 6, 3], scale: [6], bias: [6]}
    raises: true

  - name: scale_for_each_group
    attrs: {num_groups: 2}
    inputs: {X: [2, 6, 3], scale: [2], bias: [2]}
    raises: true

  - name: parameters_by_group
    opset: 18
    dtypes: [float32, float64]
    attrs: {num_groups: 3, epsilon: 0.1}
    inputs: {X: [2, 6, 17], scale: [3], bias: [3]}
