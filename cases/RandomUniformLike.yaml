op: RandomUniformLike
dtypes: floats
cases:
  - name: unit
    inputs: {input: {shape: [129, 257], special: true}}

  - name: limits_and_dtype
    attrs: {dtype: $dtype, low: -3, high: 7, seed: 3}
    inputs: {input: {shape: [33001], dtype: int32}}
