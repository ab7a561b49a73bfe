op: LayerNormalization
cases:
  - name: along_axes
    dtypes: floats
    matrix:
      - {axis: null, normalised: [17]}
      - {axis: 1, normalised: [5, 17]}
      - {axis: -3, normalised: [4, 5, 17]}
    attrs: {axis: $axis}
    inputs: {X: [4, 5, 17], Scale: $normalised, B: $normalised}

  - name: epsilon
    dtypes: floats
    attrs: {epsilon: 0.5}
    inputs: {X: [8, 33], Scale: [33], B: [33]}

  - name: no_bias
    dtypes: floats
    inputs: {X: [8, 33], Scale: [33]}

  - name: statistics
    dtypes: floats
    attrs: {axis: 1}
    inputs: {X: {shape: [210, 2, 5], normal: [1, 2]}, Scale: [2, 5], B: [2, 5]}
    outputs: [Y, Mean, InvStdDev]

  - name: broadcast_scale
    dtypes: floats
    matrix: {shape: [[6], [5, 1]]}
    attrs: {axis: 1}
    inputs: {X: [4, 5, 6], Scale: $shape, B: $shape}

  - name: scale_per_sample
    inputs: {X: [4, 5, 6], Scale: [4, 1, 6], B: [4, 1, 6]}

  - name: bfloat16_statistics
    weak: Statistics in bfloat16 leave few digits of the gradients.
    dtypes: floats
    attrs: {stash_type: 16}
    inputs: {X: [8, 33], Scale: [33], B: [33]}
    outputs: [Y, Mean, InvStdDev]

  - name: lengths
    weak: A row of two comes out as ±1 whatever it holds, so its gradient all but cancels.
    matrix: {n: [2, 17, 65]}
    inputs: {X: [3, $n], Scale: [$n], B: [$n]}

  - name: many_rows
    dtypes: floats
    inputs: {X: [2050, 6], Scale: [6], B: [6]}

  - name: one_element
    inputs: {X: [3, 1], Scale: [1], B: [1]}
    backward: false

  - name: long
    dtypes: floats
    inputs: {X: {shape: [3, 4099], normal: [0.5, 1]}, Scale: [4099], B: [4099]}

  - name: large_mean
    note: The variance as E[x²] - E[x]² cancels here.
    weak: So large a mean leaves a right kernel few digits of the gradients.
    dtypes: [float32, float64]
    matrix: {mean: [300, 10000]}
    inputs: {X: {shape: [4, 65], normal: [$mean, 1]}, Scale: [65], B: [65]}

  - name: large_mean_in_16_bits
    dtypes: [float16, bfloat16]
    inputs: {X: {shape: [4, 65], normal: [100, 2]}, Scale: [65], B: [65]}
    backward: false

  - name: small_spread
    note: The default epsilon decides the result.
    dtypes: floats
    inputs: {X: {shape: [4, 65], normal: [0, 0.002]}, Scale: [65], B: [65]}

  - name: squares_past_float16
    dtypes: [float16]
    inputs: {X: {shape: [4, 65], normal: [0, 1000]}, Scale: [65], B: [65]}

  - name: magnitudes
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-12, 1e12]}
    inputs: {X: {shape: [4, 65], normal: [0, $scale]}, Scale: [65], B: [65]}

  - name: constant
    dtypes: [float16, float32]
    matrix: {value: [0, 3]}
    inputs: {X: {shape: [4, 65], values: [$value]}, Scale: [65], B: [65]}
    backward: false

  - name: not_finite
    matrix: {value: [nan, inf]}
    inputs:
      X: {shape: [11, 4], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, $value]}
      Scale: [4]
      B: [4]
    backward: {wrt: [X]}

  - name: empty_batch
    inputs: {X: [0, 5], Scale: [5], B: [5]}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [5, 6, 7], layout: $layout}, Scale: [7], B: [7]}

  - name: scale_of_the_wrong_length
    inputs: {X: [2, 5], Scale: [4]}
    raises: true

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    attrs: {axis: $axis}
    inputs: {X: [2, 3], Scale: [3], B: [3]}
    raises: true
