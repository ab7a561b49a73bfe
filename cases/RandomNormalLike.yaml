op: RandomNormalLike
dtypes: floats
cases:
  - name: standard
    inputs: {input: {shape: [129, 257], special: true}}

  - name: mean_scale_and_dtype
    attrs: {dtype: $dtype, mean: -2, scale: 3, seed: 3}
    inputs: {input: {shape: [33001], dtype: int32}}
