op: RandomNormal
opset: 21  # the last for which ONNX Runtime has a kernel
dtypes: floats
cases:
  - name: standard
    attrs: {dtype: $dtype, shape: [129, 257]}

  - name: mean_and_scale
    matrix: {scale: [0.5, 3]}
    attrs: {dtype: $dtype, shape: [65539], mean: -2, scale: $scale, seed: 3}

  - name: empty
    dtypes: [float32]
    attrs: {shape: [0, 3]}
