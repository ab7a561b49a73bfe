known:
  - reason: pixel_unshuffle returns an empty input unchanged, and it is also pixel_shuffle's backward.
    example: "pixel_unshuffle of shape [0, 1, 2, 2] by 2 has shape [0, 1, 2, 2]; the right shape is [0, 4, 1, 1]."
    versions: ["2.13.0"]
    status: fail
    checks:
      - {op: SpaceToDepth, case: shapes, params: {mode: CRD, blocksize: 3, shape: [[0, 2, 3, 3]]}}
      - op: DepthToSpace
        case: shapes
        params: {mode: CRD, blocksize: 3, shape: [[0, 9, 2, 2], [1, 9, 0, 2]]}
        direction: backward

  - reason: The length of a slice overflows when the step is near the largest int64.
    example: "arange(7)[1:7:2**63 - 1] is empty; the right result is [1]."
    versions: ["2.13.0"]
    status: fail
    op: Slice
    case: clamping
    params: {step: [max, -max]}

  - reason: The length of an int64 arange overflows when limit - start does not fit int64.
    example: "arange(-2**63, 2**63 - 1, 2**63 - 1) is empty; the right result has 3 elements."
    versions: ["2.13.0"]
    status: fail
    op: Range
    case: integer_limits
    params: {start: min}
    dtype: int64

  - reason: squeeze leaves an axis alone if its size is not 1, as torch documents. ONNX requires an error.
    example: "Squeezing axis 1 of shape [1, 3] gives shape [1, 3]."
    versions: ["2.13.0"]
    status: fail
    op: Squeeze
    case: axis_is_not_one
