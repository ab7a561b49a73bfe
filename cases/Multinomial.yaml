op: Multinomial
opset: 21  # the last for which ONNX Runtime has a kernel
dtypes: floats
cases:
  - name: one_pick_in_each_call
    inputs: {input: [1025, 17]}

  - name: many_picks
    matrix: {to: [int32, int64]}
    attrs: {sample_size: 4099, dtype: $to, seed: 3}
    inputs: {input: {shape: [5, 67], normal: [0, 2]}}

  - name: masked_classes
    attrs: {sample_size: 4099, seed: 3}
    inputs: {input: {shape: [3, 5], values: [0, -.inf, 1, -.inf, 2, -.inf, 3]}}

  - name: no_rows
    dtypes: [float32]
    inputs: {input: [0, 3]}

  - name: needs_a_shift
    dtypes: [float32, float64]
    attrs: {sample_size: 4099, seed: 3}
    inputs: {input: {shape: [5, 17], normal: [1000, 2]}}
