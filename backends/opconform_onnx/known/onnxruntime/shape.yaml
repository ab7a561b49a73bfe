known:
  - reason: Slice reads an end of INT_MAX as "to the far end" even when stepping backward, where it must be clamped.
    example: "[0, 1, 2] from 1 to INT64_MAX by -1 gives [1, 0]; the right result is empty."
    versions: ["1.32.0"]
    status: fail
    op: Slice
    case: clamping
    params: {end: max, step: -1}
    direction: forward

  - reason: Squeeze treats an empty list of axes as an absent one.
    example: "Shape [1, 3, 1] with axes [] gives [3]; the right shape is [1, 3, 1]."
    versions: ["1.32.0"]
    status: fail
    op: Squeeze
    case: no_axes_listed
    direction: forward

  - reason: Pad rejects a reflection that is as wide as the axis, which the specification's own example has.
    example: "[[1, 2]] with pads [0, 2, 0, 0] is an error; the right result is [[1, 2, 1, 2]]."
    versions: ["1.32.0"]
    status: fail
    op: Pad
    case: wider_than_the_data
    params: {mode: reflect}

  - reason: Shape inference reads Pad's constant axes as int64, though int32 is allowed.
    example: "Constant int32 axes [1] fail to load with a ParseData type mismatch; at run time they work."
    versions: ["1.32.0"]
    status: fail
    op: Pad
    case: narrow_axes
    params: {const: true}

  - reason: CenterCropPad runs as its ONNX function body, which mixes an int32 shape with int64 sizes.
    example: "Shape [2, 5] to int32 [3, 4] fails to load with a type error in Max."
    versions: ["1.32.0"]
    status: fail
    op: CenterCropPad
    case: narrow_shape

  - reason: Shape inference rejects scalar indices in OneHot, which the specification does not exclude.
    example: "Index 0 with depth 1 and values [0, 1] fails to load; the right result is [1]."
    versions: ["1.32.0"]
    status: fail
    op: OneHot
    case: degenerate
    params: {shape: [[]]}

  - reason: Reshape accepts both 0 and -1 with allowzero, which the specification calls invalid.
    example: "Shape [0, 3] to [0, -1] gives [0, 3]."
    versions: ["1.32.0"]
    status: fail
    op: Reshape
    case: nothing_to_infer_from

  - reason: The optimiser moves a Transpose through Pad as if pads covered every axis, ignoring the axes input.
    example: "Transpose, Pad with axes [0] and pads [1, 0], Transpose of [[1, 2]] is an error; unoptimised it gives [[0, 1, 2]]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    status: fail
    op: Transpose+Pad+Transpose
    case: transposes_around_padded_axes
