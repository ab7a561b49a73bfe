known:
  - reason: NonZero treats a scalar as a vector of one, as NumPy once did and the specification says not to.
    example: "The scalar 1 gives shape [1, 1]; the right shape is [0, 1]."
    versions: ["1.32.0"]
    status: fail
    op: NonZero
    case: scalar

  - reason: The optimiser turns a Gather of a Range into a Slice, which reads negative bounds in another way.
    example: "[0, 1, 2] at Range(-1, 1, 1) gives []; the right result is [2, 0]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    status: fail
    op: Range+Gather
    case: gather_of_a_range
    checks:
      - {params: {start: -3}}
      - {params: {limit: [-1, -2]}}
