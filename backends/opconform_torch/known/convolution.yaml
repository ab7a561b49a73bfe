known:
  - reason: fold adds overlapping blocks in the tensor's own 16-bit type, rounding after each.
    example: "In bfloat16, a pixel that gets 256, 1 and 1 gives 256; the right value is 258."
    kind: undecided
    versions: ["2.13.0"]
    op: Col2Im
    dtype: [float16, bfloat16]
    direction: forward
    checks:
      - {case: [overlapping, all_attributes, long_sums], symptom: [wrong, imprecise], max_error: 0.16,
         max_share: 0.053}
      - {symptom: imprecise, max_error: 0.032}
    witness:
      op: Col2Im
      dtypes: [bfloat16]
      inputs:
        input: {shape: [1, 300, 300], values: [1]}
        image_shape: {values: [1, 599]}
        block_shape: {values: [1, 300]}
      backward: false
    gives: 256

  - reason: >-
      Without native 16-bit instructions, transposed convolutions and the gradients of convolutions store partial
      sums in 16 bits, for each element of the window or of the batch, and add those in 16 bits.
    example: "bfloat16 ConvTranspose of [1, 1, 256] by [1, 1, 1] has 256 in the middle; the right value is 258."
    kind: undecided
    versions: ["2.13.0"]
    depends_on_processor: true
    dtype: [float16, bfloat16]
    checks:
      - {op: Conv, case: [ranks, all_attributes, many_filters, auto_pad, depthwise, layouts, long_sums, not_finite],
         direction: backward, symptom: [wrong, imprecise], max_error: 0.25, max_share: 0.054}
      - {op: ConvTranspose, case: [ranks, all_attributes, many_filters, auto_pad, output_shape, long_sums],
         symptom: [wrong, imprecise], max_error: 0.25, max_share: 0.054}
      - {op: Conv, direction: backward, symptom: imprecise, max_error: 0.032}
      - {op: ConvTranspose, symptom: imprecise, max_error: 0.032}
      - {op: ConvTranspose+BatchNormalization, symptom: imprecise, max_error: 0.032}
    witness:
      op: ConvTranspose
      dtypes: [bfloat16]
      inputs: {X: {shape: [1, 1, 300], values: [1]}, W: {shape: [1, 1, 300], values: [1]}}
      backward: false
    gives: 256
