op: RandomUniform
opset: 21  # the last for which ONNX Runtime has a kernel
dtypes: floats
cases:
  - name: unit
    attrs: {dtype: $dtype, shape: [129, 257]}

  - name: limits
    matrix: {low: [-3, 2.5]}
    attrs: {dtype: $dtype, shape: [65539], low: $low, high: 7, seed: 3}

  - name: empty
    dtypes: [float32]
    attrs: {shape: [0, 3]}
