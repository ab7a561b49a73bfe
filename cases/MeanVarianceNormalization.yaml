op: MeanVarianceNormalization
cases:
  - name: along_axes
    dtypes: floats
    matrix: {axes: [null, [1], [2, -1]]}
    attrs: {axes: $axes}
    inputs: {X: [3, 4, 5, 6]}

  - name: with_epsilon
    dtypes: floats
    opset: 29
    matrix:
      - {axes: null, epsilon: 0.5}
      - {axes: [1, -1], epsilon: null}
      - {axes: [], epsilon: 0.25}
    attrs: {axes: $axes, epsilon: $epsilon}
    inputs: {X: [3, 4, 5, 6]}

  - name: long
    dtypes: floats
    attrs: {axes: [1]}
    inputs: {X: {shape: [2, 4099], normal: [0.5, 1]}}

  - name: large_mean
    note: The variance as E[x²] - E[x]² cancels here.
    dtypes: [float32, float64]
    matrix: {mean: [300, 10000]}
    attrs: {axes: [1]}
    inputs: {X: {shape: [4, 65], normal: [$mean, 1]}}

  - name: large_mean_in_16_bits
    dtypes: [float16, bfloat16]
    attrs: {axes: [1]}
    inputs: {X: {shape: [4, 65], normal: [100, 2]}}
    backward: false

  - name: squares_past_float16
    dtypes: [float16]
    attrs: {axes: [1]}
    inputs: {X: {shape: [4, 65], normal: [0, 1000]}}

  - name: not_finite
    matrix: {value: [nan, inf]}
    attrs: {axes: [1]}
    inputs: {X: {shape: [11, 4], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, $value]}}
    backward: {wrt: [X]}

  - name: empty_batch
    attrs: {axes: [1]}
    inputs: {X: [0, 5]}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    attrs: {axes: [1]}
    inputs: {X: {shape: [5, 6, 7], layout: $layout}}

  - name: magnitudes
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-4, 1e12]}
    attrs: {axes: [1]}
    inputs: {X: {shape: [4, 65], normal: [0, $scale]}}

  - name: small_spread
    note: The default epsilon decides the result, and comes after the root.
    dtypes: [bfloat16, float32, float64]
    opset: 29
    attrs: {axes: [1]}
    inputs: {X: {shape: [4, 65], normal: [0, 1e-9]}}

  - name: zeros
    opset: 29
    attrs: {axes: [1]}
    inputs: {X: {shape: [4, 9], values: [0]}}
    backward: false

  - name: axis_out_of_range
    attrs: {axes: [2]}
    inputs: {X: [2, 3]}
    raises: true
