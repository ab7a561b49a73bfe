known:
  - reason: NonZero treats a scalar as a vector of one, as NumPy once did and the specification says not to.
    example: "The scalar 1 gives shape [1, 1]; the right shape is [0, 1]."
    versions: ["1.32.0"]
    status: fail
    op: NonZero
    case: scalar
