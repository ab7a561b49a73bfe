format: 1
known:
  - reason: GridSample handles a point outside the image wrongly, above all in cubic mode, which moves the point and not
      its taps.
    example: float32 GridSample with mode cubic, padding_mode border, on X = [5, 1] of shape [1, 1, 2, 1], grid =
      [1.1, 1.1] of shape [1, 1, 1, 2], gives 1 in Y; the right value is 0.712.
    kind: fault
    versions: ["0.23.9"]
    op: GridSample
    case: [far_outside, modes, on_the_pixels, one_pixel_read_often, one_pixel_wide, opset_16, ranks]
    dtype: [float16, float32, float64]
    symptom: [wrong, imprecise]
    max_error: 13.0
    witness: {op: GridSample, attrs: {mode: cubic, padding_mode: border}, inputs: {X: {shape: [1, 1, 2, 1], values:
       [5, 1]}, grid: {shape: [1, 1, 1, 2], values: [1.1]}}, dtypes: [float32], backward: false}
    gives: 1.0

  - reason: Resize places its samples wrongly in some coordinate and rounding modes, above all where a scale gives a
      fractional size.
    example: float32 Resize with coordinate_transformation_mode align_corners, on X = [1, 0, 1, 0] of shape [1, 1, 1, 4],
      scales = [1, 1, 1, 0.6], gives 1 in Y; the right value is 0.
    kind: fault
    versions: ["0.23.9"]
    op: Resize
    dtype: [float32, float64]
    direction: forward
    symptom: [wrong, imprecise]
    max_error: 5.1
    witness:
      op: Resize
      attrs: {coordinate_transformation_mode: align_corners}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 4], values: [1.0, 0.0]}
        scales: {values: [1.0, 1.0, 1.0, 0.6]}
      backward: false
    gives: 1.0

  - reason: GridSample panics on what it lacks, such as cubic mode in three dimensions.
    example: float32 GridSample with mode cubic, on X of shape [1, 2, 3, 4, 5], grid of shape [1, 2, 2, 3, 3], kills the
      process.
    kind: fault
    versions: ["0.23.9"]
    op: GridSample
    dtype: [float16, float32]
    symptom: crash
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 3, 4, 5], dtype: float32, values: [1]}
        grid: {shape: [1, 2, 2, 3, 3], dtype: float32, values: [1]}
      graph:
        - {op: GridSample, in: [X, grid], out: [Y], attrs: {mode: cubic}}
      outputs: [Y]
      backward: false
