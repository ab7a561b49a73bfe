known:
  - reason: The gradient of Gelu's tanh form multiplies an overflowed x² by a slope of 0.
    example: "The gradient at float32 1e20 is NaN; the right value is 1."
    versions: ["2.13.0"]
    op: Gelu
    case: tanh_large
    dtype: [bfloat16, float32, float64]
    direction: backward

  - reason: HardSwish multiplies by 6 before it divides by 6, and so overflows above a sixth of the largest number.
    example: "float32 1e38 gives inf; the right value is 1e38."
    versions: ["2.13.0"]
    op: HardSwish
    case: large
    dtype: [bfloat16, float32, float64]
    direction: forward

  - reason: For an empty input, native_dropout returns a mask of the input's dtype.
    example: "A float32 input of shape [0, 3] gives a float32 mask; it must be bool."
    versions: ["2.13.0"]
    op: Dropout
    case: shapes
    params: {shape: [[0, 3]]}
    direction: forward

  - reason: By design, clamp broadcasts its limits, where ONNX's must be scalars.
    example: "An input and a min of shape [3] give a result; ONNX forbids them."
    versions: ["2.13.0"]
    op: Clip
    case: limit_is_not_a_scalar
