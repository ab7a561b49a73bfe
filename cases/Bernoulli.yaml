op: Bernoulli
opset: 21  # the last for which ONNX Runtime has a kernel
dtypes: floats
cases:
  - name: any_odds
    inputs: {input: [129, 257]}

  - name: rare
    attrs: {seed: 3}
    inputs: {input: {shape: [33001], uniform: [0, 0.05]}}

  - name: certain
    inputs: {input: {shape: [4099], values: [0, 1, 1]}}

  - name: other_dtype
    dtypes: [float32]
    matrix: {to: [bool, int32, float64]}
    attrs: {dtype: $to, seed: 3}
    inputs: {input: [129, 257]}
