op: RandomNormalLike
opset: 21  # the last for which ONNX Runtime has a kernel
dtypes: floats
cases:
  - name: standard
    inputs: {input: {shape: [67, 257], special: true}}

  - name: mean_scale_and_dtype
    attrs: {dtype: $dtype, mean: -2, scale: 3, seed: 3}
    inputs: {input: {shape: [33001], dtype: int32}}

  - name: only_the_shape_is_read
    dtypes: [integers, bool]
    attrs: {dtype: float32, mean: 1, scale: 3, seed: 3}
    inputs: {input: [17, 257]}
