op: InstanceNormalization
cases:
  - name: ranks
    dtypes: floats
    matrix: {shape: [[4, 3, 17], [2, 3, 5, 7], [2, 3, 3, 4, 3]]}
    inputs: {input: $shape, scale: [3], B: [3]}

  - name: epsilon
    dtypes: floats
    attrs: {epsilon: 0.5}
    inputs: {input: [3, 4, 17], scale: [4], B: [4]}

  - name: many_channels
    dtypes: floats
    inputs: {input: [2, 210, 5], scale: [210], B: [210]}

  - name: lengths
    matrix: {n: [2, 33, 65]}
    inputs: {input: [2, 3, $n], scale: [3], B: [3]}

  - name: one_element
    inputs: {input: [2, 3, 1], scale: [3], B: [3]}
    backward: false

  - name: long
    dtypes: floats
    inputs: {input: {shape: [1, 2, 4099], normal: [0.5, 1]}, scale: [2], B: [2]}

  - name: large_mean
    note: The variance as E[x²] - E[x]² cancels here.
    weak: So large a mean leaves a right kernel few digits of the gradients.
    dtypes: [float32, float64]
    matrix: {mean: [300, 10000]}
    inputs: {input: {shape: [2, 3, 65], normal: [$mean, 1]}, scale: [3], B: [3]}

  - name: large_mean_in_16_bits
    dtypes: [float16, bfloat16]
    inputs: {input: {shape: [2, 3, 65], normal: [100, 2]}, scale: [3], B: [3]}
    backward: false

  - name: small_spread
    note: The default epsilon decides the result.
    dtypes: floats
    inputs: {input: {shape: [2, 3, 65], normal: [0, 0.002]}, scale: [3], B: [3]}

  - name: squares_past_float16
    dtypes: [float16]
    inputs: {input: {shape: [2, 3, 65], normal: [0, 1000]}, scale: [3], B: [3]}

  - name: magnitudes
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-12, 1e12]}
    inputs: {input: {shape: [2, 3, 65], normal: [0, $scale]}, scale: [3], B: [3]}

  - name: constant
    dtypes: [float16, float32]
    matrix: {value: [0, 3]}
    inputs: {input: {shape: [2, 3, 65], values: [$value]}, scale: [3], B: [3]}
    backward: false

  - name: not_finite
    matrix: {value: [nan, inf]}
    inputs:
      input: {shape: [2, 7, 4], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, $value]}
      scale: [7]
      B: [7]
    backward: {wrt: [input]}

  - name: empty_batch
    inputs: {input: [0, 4, 3], scale: [4], B: [4]}

  - name: layouts
    matrix: {layout: [transposed, strided, channels_last]}
    inputs: {input: {shape: [2, 4, 3, 5], layout: $layout}, scale: [4], B: [4]}

  - name: scale_of_the_wrong_length
    inputs: {input: [2, 3, 4], scale: [2], B: [2]}
    raises: true
