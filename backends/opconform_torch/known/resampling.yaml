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
