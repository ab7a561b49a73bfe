format: 1
known:
  - reason: ConvTranspose with output_shape puts the odd pad on the wrong side.
    example: float32 ConvTranspose with strides [2, 1], output_shape [2, 1], auto_pad SAME_UPPER, on X = [1, 1, 1, 1]
      of shape [1, 2, 2, 1], W = [1, 1] of shape [2, 1, 1, 1], gives 2 in Y; the right value is 0.
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: ConvTranspose, case: [output_shape, output_shape_with_groups], direction: forward, symptom: wrong,
         max_error: 13.0}
    witness:
      op: ConvTranspose
      attrs: {strides: [2, 1], output_shape: [2, 1], auto_pad: SAME_UPPER}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 2, 1], values: [1.0]}
        W: {shape: [2, 1, 1, 1], values: [1.0]}
      backward: false
    gives: [2.0, 0.0]

  - reason: DeformConv and Col2Im take only two spatial axes.
    example: float32 DeformConv, on X of shape [1, 1, 17], W = [1, 1, 1] of shape [1, 1, 3], offset of shape [1, 3,
      15], raises an error.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Col2Im, case: three_axes, dtype: float32, symptom: rejected}
      - {op: DeformConv, case: ranks, dtype: float32, symptom: rejected}
    witness:
      op: DeformConv
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 17], values: [1.0]}
        W: {shape: [1, 1, 3], values: [1.0]}
        offset: {shape: [1, 3, 15], values: [1.0]}
      backward: false
