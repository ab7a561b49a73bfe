known:
  - reason: Resize copies its input whenever the sizes do not change, even if it is to crop.
    example: "[[1, 2, 3]] cropped linearly to its first half at size 3 gives [[1, 2, 3]]; the right value is [[1, 1.5, 2]]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: Resize
    case: crop_to_same_size
    direction: forward
    symptom: wrong
    max_error: 25
    witness:
      op: Resize
      attrs: {coordinate_transformation_mode: tf_crop_and_resize, axes: [-1, 1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 4], values: [1, 0]}
        roi: {shape: [4], values: [1]}
        sizes: {values: [4, 1]}
      backward: false
    gives: 1

  - reason: GridSample reads the first pixel for a point too far out for a 64-bit index.
    example: "X [[1, 2]] at x = 1e19, nearest, padded with zeros, gives 1; the right value is 0."
    kind: fault
    versions: ["1.32.0"]
    op: GridSample
    case: huge_coordinates
    direction: forward
    symptom: [wrong, imprecise]
    max_error: 25
    witness:
      op: GridSample
      attrs: {mode: nearest}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 1, 2], values: [1, 2]}, grid: {shape: [1, 1, 1, 2], values: [1e+19, 0]}}
      backward: false
    gives: 1
