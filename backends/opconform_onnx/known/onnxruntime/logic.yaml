known:
  - reason: Where turns a negative zero that it takes from X into a positive one.
    example: "Where(true, -0.0, 1) gives 0.0; the right value is -0.0."
    versions: ["1.32.0"]
    op: Where
    case: negative_zero
    dtype: [float16, float32, float64]
    direction: forward
