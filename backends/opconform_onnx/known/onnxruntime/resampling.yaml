known:
  - reason: Resize copies its input whenever the sizes do not change, even if it is to crop.
    example: "[[1, 2, 3]] cropped linearly to its first half at size 3 gives [[1, 2, 3]]; the right value is [[1, 1.5, 2]]."
    versions: ["1.32.0"]
    status: fail
    op: Resize
    case: crop_to_same_size
    direction: forward

  - reason: Resize leaves roi out of the size that it works out from scales.
    example: "[[1, 2, 3]] cropped to its first half with scales [1, 2] has 6 elements; the right number is 3."
    versions: ["1.32.0"]
    status: fail
    op: Resize
    case: crop_by_scales
    direction: forward

  - reason: GridSample reads the first pixel for a point too far out for a 64-bit index.
    example: "X [[1, 2]] at x = 1e19, nearest, padded with zeros, gives 1; the right value is 0."
    versions: ["1.32.0"]
    status: fail
    op: GridSample
    case: huge_coordinates
    direction: forward

  - reason: RoiAlign's max mode takes the largest of a sample's four weighted pixels instead of interpolating them.
    example: "A 2 by 2 image of ones, the region [0, 0, 2, 2] and one sample give 0.25; the right value is 1."
    versions: ["1.32.0"]
    status: fail
    op: RoiAlign
    case: maxima
    dtype: [float16, float32, float64]
    direction: forward
