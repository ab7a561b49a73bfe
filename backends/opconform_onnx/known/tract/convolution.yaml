format: 1
known:
  - reason: With `output_shape`, ConvTranspose takes the odd unit of padding from the wrong end.
    example: float32 ConvTranspose with strides [2, 2], output_shape [7, 9], on X of shape [1, 2, 4, 4], W of shape [2,
      1, 2, 2], gives 2.4533215 in Y; the right value is -2.5004443.
    kind: fault
    versions: ["0.23.9"]
    op: ConvTranspose
    case: [output_shape, output_shape_with_groups]
    dtype: [float16, float32, float64]
    symptom: [wrong, imprecise]
    max_error: 14.0
    witness:
      op: ConvTranspose
      attrs: {strides: [2, 2], output_shape: [7, 9]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 4, 4], values: [1.0]}
        W: {shape: [2, 1, 2, 2], values: [-0.9086309671401978, 0.681204617023468, 0.3420107662677765, 0.1877177655696869, -1.591813325881958, -1.0086604356765747, 2.1113107204437256, -0.3320772051811218]}
      backward: false
    gives: 2.4533

  - reason: ConvTranspose fails on SAME padding with `output_shape`, or with a stride above the kernel.
    example: float16 ConvTranspose with strides [2, 2], output_shape [8, 8], auto_pad SAME_UPPER, on X of shape [2, 2, 4,
      5], W of shape [2, 3, 3, 3], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: ConvTranspose, case: output_shape, dtype: [float16, float32, float64], symptom: crash}
      - {op: ConvTranspose, case: [same_with_gaps, same_with_output_padding], dtype: float32, symptom: rejected}
    witness:
      opset: 22
      dtypes: [float16]
      inputs:
        X: {shape: [2, 2, 4, 5], dtype: float16, values: [1]}
        W: {shape: [2, 3, 3, 3], dtype: float16, values: [1]}
      graph:
        - {op: ConvTranspose, in: [X, W], out: [Y], attrs: {strides: [2, 2], output_shape: [8, 8], auto_pad: SAME_UPPER}}
      outputs: [Y]
      backward: false
