op: RandomNormal
dtypes: floats
cases:
  - name: standard
    attrs: {dtype: $dtype, shape: [129, 257]}

  - name: mean_and_scale
    matrix: {scale: [0.5, 3]}
    attrs: {dtype: $dtype, shape: [33001], mean: -2, scale: $scale, seed: 3}

  - name: empty
    dtypes: [float32]
    attrs: {shape: [0, 3]}
