op: BatchNormalization
cases:
  - name: inference
    dtypes: floats
    matrix: {shape: [[70, 3], [2, 3, 5, 7]]}
    inputs: {X: $shape, scale: [3], B: [3], input_mean: [3], input_var: [3]}

  - name: inference_with_epsilon
    dtypes: floats
    attrs: {epsilon: 0.5}
    inputs: {X: [2, 210, 3], scale: [210], B: [210], input_mean: [210], input_var: [210]}

  - name: inference_with_constants
    dtypes: [float16, float32]
    inputs:
      X: [2, 3, 2, 3, 3]
      scale: {shape: [3], const: true}
      B: {shape: [3], const: true}
      input_mean: {shape: [3], const: true}
      input_var: {shape: [3], const: true}

  - name: inference_with_tiny_variance
    dtypes: floats
    inputs:
      X: {shape: [4, 3, 17], normal: [0, 0.002]}
      scale: [3]
      B: [3]
      input_mean: {values: [0, 0.001, -0.002]}
      input_var: {values: [0, 1e-6, 2e-5]}

  - name: inference_not_finite
    dtypes: [float16, float32]
    inputs:
      X: {shape: [4, 3, 17], special: [nan, inf, -inf]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]

  - name: float32_parameters
    dtypes: [float16, bfloat16]
    matrix: {training: [0, 1]}
    attrs: {training_mode: $training}
    inputs:
      X: [4, 3, 17]
      scale: {shape: [3], dtype: float32}
      B: {shape: [3], dtype: float32}
      input_mean: {shape: [3], dtype: float32}
      input_var: {shape: [3], dtype: float32}

  - name: one_axis
    inputs: {X: [9], scale: [1], B: [1], input_mean: [1], input_var: [1]}

  - name: training
    dtypes: floats
    matrix: {shape: [[70, 3], [2, 3, 5, 7]]}
    attrs: {training_mode: 1}
    inputs:
      X: {shape: $shape, normal: [1, 2]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]

  - name: training_with_momentum
    dtypes: floats
    attrs: {training_mode: 1, momentum: 0.25, epsilon: 0.5}
    inputs:
      X: {shape: [3, 210, 2], normal: [1, 2]}
      scale: [210]
      B: [210]
      input_mean: [210]
      input_var: [210]

  - name: long
    dtypes: floats
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [4, 2, 1025], normal: [0.5, 1]}
      scale: [2]
      B: [2]
      input_mean: [2]
      input_var: [2]

  - name: large_mean
    note: The variance as E[x²] - E[x]² cancels here.
    dtypes: [float32, float64]
    matrix: {mean: [300, 10000]}
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [2, 3, 33], normal: [$mean, 1]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]

  - name: large_mean_in_16_bits
    dtypes: [float16, bfloat16]
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [2, 3, 33], normal: [100, 2]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]
    backward: false

  - name: small_spread
    note: The default epsilon decides the result.
    dtypes: floats
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [2, 3, 33], normal: [0, 0.002]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]

  - name: squares_past_float16
    dtypes: [float16]
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [2, 3, 33], normal: [0, 1000]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]

  - name: magnitudes
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-12, 1e12]}
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [2, 3, 33], normal: [0, $scale]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]

  - name: constant
    dtypes: [float16, float32]
    matrix: {value: [0, 3]}
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [2, 3, 33], values: [$value]}
      scale: [3]
      B: [3]
      input_mean: [3]
      input_var: [3]
    backward: false

  - name: not_finite
    matrix: {value: [nan, inf]}
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [1, 7, 4], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, $value]}
      scale: [7]
      B: [7]
      input_mean: [7]
      input_var: [7]
    backward: {wrt: [X]}

  - name: layouts
    matrix: {layout: [transposed, strided, channels_last]}
    attrs: {training_mode: 1}
    inputs:
      X: {shape: [2, 4, 3, 5], layout: $layout}
      scale: [4]
      B: [4]
      input_mean: [4]
      input_var: [4]

  - name: empty_batch
    inputs: {X: [0, 3, 2], scale: [3], B: [3], input_mean: [3], input_var: [3]}

  - name: before_training_mode
    dtypes: [float32, float64]
    opset: 13
    attrs: {epsilon: 0.01}
    inputs: {X: [2, 3, 5], scale: [3], B: [3], mean: [3], var: [3]}

  - name: statistics_of_the_wrong_length
    inputs: {X: [2, 3, 4], scale: [3], B: [3], input_mean: [2], input_var: [2]}
    raises: true
