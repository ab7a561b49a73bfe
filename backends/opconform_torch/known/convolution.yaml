known:
  - reason: fold adds overlapping blocks in the tensor's own 16-bit type, rounding after each.
    example: "In bfloat16, a pixel that gets 256, 1 and 1 gives 256; the right value is 258."
    versions: ["2.13.0"]
    status: fail
    op: Col2Im
    case: [overlapping, all_attributes, long_sums]
    dtype: [float16, bfloat16]
    direction: forward

  - reason: >-
      Without native 16-bit instructions, transposed convolutions and the gradients of convolutions store partial
      sums in 16 bits, for each element of the window or of the batch, and add those in 16 bits.
    example: "bfloat16 ConvTranspose of [1, 1, 256] by [1, 1, 1] has 256 in the middle; the right value is 258."
    versions: ["2.13.0"]
    status: fail
    depends_on_processor: true
    dtype: [float16, bfloat16]
    checks:
      - op: Conv
        case: [ranks, all_attributes, many_filters, auto_pad, depthwise, layouts, long_sums, not_finite]
        direction: backward
      - {op: ConvTranspose, case: [ranks, all_attributes, many_filters, auto_pad, output_shape, long_sums]}
