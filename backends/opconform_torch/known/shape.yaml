known:
  - reason: pixel_unshuffle returns an empty input unchanged, and it is also pixel_shuffle's backward.
    example: "pixel_unshuffle of shape [0, 1, 2, 2] by 2 has shape [0, 1, 2, 2]; the right shape is [0, 4, 1, 1]."
    kind: fault
    versions: ["2.13.0"]
    case: shapes
    checks:
      - {op: SpaceToDepth, params: {mode: CRD, blocksize: 3, shape: [[0, 2, 3, 3]]}, symptom: [rejected, shape]}
      - {op: DepthToSpace, params: {mode: CRD, blocksize: 3, shape: [[0, 9, 2, 2], [1, 9, 0, 2]]},
         direction: backward, symptom: rejected}
    witness:
      op: SpaceToDepth
      attrs: {blocksize: 2, mode: CRD}
      opset: 28
      dtypes: [float32]
      inputs: {input: [0, 1, 2, 2]}
      backward: false

  - reason: The length of a slice overflows when the step is near the largest int64.
    example: "arange(7)[1:7:2**63 - 1] is empty; the right result is [1]."
    kind: fault
    versions: ["2.13.0"]
    op: Slice
    case: clamping
    params: {step: [max, "-max"]}
    symptom: [rejected, shape]
    witness:
      op: Slice
      dtypes: [float32]
      inputs:
        data: {values: [0, 1, 2, 3, 4, 5, 6]}
        starts: {values: [1]}
        ends: {values: [7]}
        axes: {values: [0]}
        steps: {values: [9223372036854775807]}
      backward: false

  - reason: The length of an int64 arange overflows when limit - start does not fit int64.
    example: "arange(-2**63, 2**63 - 1, 2**63 - 1) is empty; the right result has 3 elements."
    kind: fault
    versions: ["2.13.0"]
    op: Range
    case: integer_limits
    params: {start: min}
    dtype: int64
    symptom: shape
    witness:
      op: Range
      dtypes: [int64]
      inputs:
        start: {shape: [], values: [1]}
        limit: {shape: [], values: [8]}
        delta: {shape: [], values: [9223372036854775807]}

  - reason: squeeze leaves an axis alone if its size is not 1, as torch documents. ONNX requires an error.
    example: "Squeezing axis 1 of shape [1, 3] gives shape [1, 3]."
    kind: deliberate
    versions: ["2.13.0"]
    op: Squeeze
    case: axis_is_not_one
    symptom: accepted
    witness:
      op: Squeeze
      dtypes: [float32]
      inputs: {data: {shape: [1, 3], values: [1]}, axes: {values: [1]}}
      raises: true
