known:
  - reason: grid_sample computes coordinates and weights in the tensor's own 16-bit type.
    example: >-
      In bfloat16, a row of 63 zeros and a one, read at x = 0.97265625, gives 0.5; the right value is 0.625.
    versions: ["2.13.0"]
    status: fail
    op: GridSample
    case: modes
    dtype: [float16, bfloat16]

  - reason: grid_sample adds up each pixel's gradient in the tensor's own 16-bit type.
    example: "In bfloat16, a pixel read 300 times with upstream ones has gradient 256; the right value is 300."
    versions: ["2.13.0"]
    status: fail
    op: GridSample
    case: one_pixel_read_often
    dtype: [float16, bfloat16]
    direction: backward

  - reason: grid_sample's gradient touches memory outside the image for a NaN point, unless it pads with zeros.
    example: >-
      A 2 by 2 image, the point [nan, 0] and padding_mode border end the process with a segmentation fault; any
      value would be right.
    versions: ["2.13.0"]
    status: crash
    depends_on_processor: true
    op: GridSample
    case: points_not_finite
    params: {padding: [border, reflection]}
    direction: backward
