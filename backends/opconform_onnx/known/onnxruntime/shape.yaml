known:
  - reason: Slice reads an end of INT_MAX as "to the far end" even when stepping backward, where it must be clamped.
    example: "[0, 1, 2] from 1 to INT64_MAX by -1 gives [1, 0]; the right result is empty."
    kind: deliberate
    versions: ["1.32.0"]
    op: Slice
    case: clamping
    params: {end: max, step: -1}
    direction: forward
    symptom: shape
    witness:
      op: Slice
      dtypes: [float32]
      inputs:
        data: {values: [0, 1, 2]}
        starts: {values: [1]}
        ends: {values: [9223372036854775807]}
        axes: {values: [0]}
        steps: {values: [-1]}
      backward: false

  - reason: Squeeze treats an empty list of axes as an absent one.
    example: "Shape [1, 3, 1] with axes [] gives [3]; the right shape is [1, 3, 1]."
    kind: fault
    versions: ["1.32.0"]
    op: Squeeze
    case: no_axes_listed
    direction: forward
    symptom: shape
    witness:
      op: Squeeze
      dtypes: [float32]
      inputs: {data: {shape: [2, 1], values: [1]}, axes: {values: []}}
      backward: false

  - reason: Shape inference reads Pad's constant axes as int64, though int32 is allowed.
    example: "Constant int32 axes [1] fail to load with a ParseData type mismatch; at run time they work."
    kind: fault
    versions: ["1.32.0"]
    op: Pad
    case: narrow_axes
    params: {const: true}
    symptom: rejected
    witness:
      op: Pad
      dtypes: [float32]
      inputs:
        data: {shape: [1, 1], values: [1]}
        pads: {values: [1, 1], const: true}
        axes: {dtype: int32, values: [1], const: true}
      backward: false

  - reason: CenterCropPad runs as its ONNX function body, which mixes an int32 shape with int64 sizes.
    example: "Shape [2, 5] to int32 [3, 4] fails to load with a type error in Max."
    kind: fault
    versions: ["1.32.0"]
    op: CenterCropPad
    case: narrow_shape
    symptom: rejected
    witness:
      op: CenterCropPad
      dtypes: [float32]
      inputs: {input_data: {shape: [1, 1], values: [1]}, shape: {dtype: int32, values: [1, 1]}}
      backward: false

  - reason: Reshape accepts both 0 and -1 with allowzero, which the specification calls invalid.
    example: "Shape [0, 3] to [0, -1] gives [0, 3]."
    kind: undecided
    versions: ["1.32.0"]
    op: Reshape
    case: nothing_to_infer_from
    symptom: accepted
    witness:
      op: Reshape
      attrs: {allowzero: 1}
      dtypes: [float32]
      inputs: {data: {values: []}, shape: {values: [0, -1]}}
      raises: true

  - reason: The optimiser moves a Transpose through Pad as if pads covered every axis, ignoring the axes input.
    example: "Transpose, Pad with axes [0] and pads [1, 0], Transpose of [[1, 2]] is an error; unoptimised it gives [[0, 1, 2]]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Transpose+Pad+Transpose
    case: transposes_around_padded_axes
    symptom: rejected
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [1, 1, 2], values: [1]}
        b: {values: [1, 1], const: true}
        c: {values: [1], const: true}
      graph:
        - {op: Transpose, in: [a], out: [t1], attrs: {perm: [1, 2, 0]}}
        - {op: Pad, in: [t1, b, "", c], out: [t2]}
        - {op: Transpose, in: [t2], out: [t3]}
      backward: false
