op: RandomUniformLike
opset: 21  # the last for which ONNX Runtime has a kernel
dtypes: floats
cases:
  - name: unit
    inputs: {input: {shape: [67, 257], special: true}}

  - name: limits_and_dtype
    attrs: {dtype: $dtype, low: -3, high: 7, seed: 3}
    inputs: {input: {shape: [33001], dtype: int32}}

  - name: only_the_shape_is_read
    dtypes: [integers, bool]
    attrs: {dtype: float32, low: 1, high: 3, seed: 3}
    inputs: {input: [17, 257]}
