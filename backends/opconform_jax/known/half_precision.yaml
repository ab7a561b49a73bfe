# Whether a check notices a rounding depends on its values and on what XLA fuses, so these are not strict.
known:
  - reason: The gradient of a broadcast is summed in the 16-bit type itself, unlike jnp.sum.
    example: "Broadcasting a float16 scalar to 3 with upstream [2048, 1, 1] gives the gradient 2048; the right value is 2050."
    versions: ["0.10.2"]
    depends_on_processor: true
    dtype: [float16, bfloat16]
    direction: backward
    checks:
      - {op: [Add, Sub, Mul, Div, Mod, Pow, Max, Min, Sum, Mean, Where], case: broadcast*}
      - {op: [Expand, Tile, Conv, BiasAdd]}

  - reason: Functions composed of several steps round each to 16 bits, which cancels or overflows.
    example: "The tanh form of Gelu at float16 -4 gives -0, with gradient 0; the right values are -7.0e-5 and -3.4e-4."
    versions: ["0.10.2"]
    depends_on_processor: true
    dtype: [float16, bfloat16]
    checks:
      - {op: [Gelu, GeGLU, Swish, SwiGLU, Add+Gelu]}
      - {op: [Mish, Softplus, CumSum, CumProd], direction: backward}
      - {op: Det, case: [sizes, many_matrices]}
      - {op: LogSoftmax, case: rows_far_apart}
      - {op: ReduceL2, case: squares_below_float16}
