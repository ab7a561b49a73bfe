op: AddRMSNorm
dtypes: floats
matrix: {width: [17, 1024], epsilon: [1e-6, 0.1]}
attrs: {epsilon: $epsilon}
inputs:
  x: [2, 5, $width]
  residual: [2, 5, $width]
  weight: [$width]
