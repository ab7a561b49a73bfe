format: 1
known:
  - reason: Sums are kept in the 16-bit type. Gradients of broadcasting meet this in ReduceSum.
    example: "ReduceSum of 4,096 bfloat16 ones gives 256."
    versions: ["1.24.0"]
    checks:
      - {op: BiasAdd, case: channels_first, dtype: float16, direction: backward}
      - {op: ConvTranspose, case: auto_pad, dtype: float16, direction: forward}
      - {op: CumSum, case: exclusive_and_reverse, dtype: [float16, bfloat16]}
      - {op: CumSum, case: long, dtype: bfloat16}
      - {op: Expand, case: many_copies, dtype: bfloat16, direction: backward}
      - {op: Max, case: long_broadcast, dtype: bfloat16, direction: backward}
      - {op: ReduceMean, case: long, dtype: bfloat16, direction: forward}
      - {op: Softmax, case: each_axis, params: {axis: -1}, dtype: bfloat16, direction: forward}
      - {op: Sum, case: broadcast_both_ways, dtype: [float16, bfloat16], direction: backward}
      - {op: Tile, case: plain, dtype: [float16, bfloat16], direction: backward}
      - {case: sum_of_deviations, dtype: bfloat16, direction: forward}

  - reason: Gelu rounds every step to 16 bits, and 1 + tanh or 1 + erf cancels in the negative tail.
    example: "With approximate=tanh, float16 -3 gives -0.003662; the right value is -0.003637."
    versions: ["1.24.0"]
    op: Gelu
    case: tails
    dtype: [float16, bfloat16]
    direction: forward

  - reason: Erf rounds its result to float32.
    example: "float64 0.5 gives 0.5204998850822449; the right value is 0.5204998778130465."
    versions: ["1.24.0"]
    dtype: float64
    checks:
      - {op: Erf, case: [ordinary, tails], direction: forward}
      - {op: GeGLU, case: tails, direction: backward}
      - {op: Gelu, case: large, direction: backward}

  - reason: GridSample holds coordinates in float32, and DeformConv samples with it.
    example: "float64 [0, 1] sampled a tenth of the way gives 0.10000000149; the right value is 0.1."
    versions: ["1.24.0"]
    dtype: float64
    direction: forward
    checks:
      - {op: GridSample, case: one_pixel_read_often}
      - {op: DeformConv, case: plain}

  - reason: HardSwish runs its function body, where the text's 1/6 is a float32 attribute.
    example: "float64 1 gives 0.66666667163; the right value is 2/3."
    versions: ["1.24.0"]
    op: HardSwish
    case: ordinary
    dtype: float64

  - reason: Gemm multiplies integers by the float alpha, which loses digits past 2^53.
    example: "int64 9007199254740993 times 1 gives 9007199254740992."
    versions: ["1.24.0"]
    op: Gemm
    case: gemm_int64
