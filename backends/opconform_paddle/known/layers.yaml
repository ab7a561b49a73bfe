known:
  - reason: softmax and log_softmax clip each logit at 64 below the largest, so a masked one keeps some weight.
    example: "LogSoftmax of [0, -100] gives [0, -64]; the right value is [0, -100]. Softmax of [0, -inf] gives [1, 1.6e-28]."
    versions: ["3.3.1"]
    dtype: [float32, float64]
    checks:
      - {op: Softmax, case: [wide_spread, masked, limits]}
      - {op: LogSoftmax, case: wide_spread, direction: forward}
      - {op: LogSoftmax, case: masked, params: {mask: -inf}, direction: forward}
      - {op: LogSoftmax, case: limits, dtype: float64}
      - {op: SoftmaxCrossEntropyLoss, case: confidently_wrong}
      - {op: Add+Softmax, case: softmax_after_a_mask}

  - reason: The same clipping in softmax gives Attention's masked keys a weight, and so a gradient, of about 1e-28.
    example: "Softmax of [0, -inf] gives [1, 1.6e-28]; the right value is [1, 0]."
    versions: ["3.3.1"]
    depends_on_processor: true   # only where nothing larger is added to it
    op: Attention
    checks:
      - {case: probabilities}
      - case: [causal_and_not_square, infinite_mask, query_with_no_key, causal_and_mask, short_mask, softcap,
               padded_cache, window_with_a_padded_cache]
        direction: backward

  - reason: The vector kernel of softmax loses a NaN when it clips the logits.
    example: "Softmax of float32 [0, NaN] and 15 more zeros gives [0.0625, 1e-29, 0.0625, ...]; every element should be NaN."
    versions: ["3.3.1"]
    depends_on_processor: true
    op: Softmax
    case: [nan, infinity]
    dtype: float32

  - reason: layer_norm leaves the scale out of the input's gradient unless the scale's own gradient is wanted too.
    example: "For x [[1, 2, 4]], a frozen scale [1, 2, 3] and upstream ones, grad(x) is about 0; the right value is [-0.115, 0.172, -0.057]."
    versions: ["3.3.1"]
    op: LayerNormalization
    case: not_finite
    dtype: float32
    direction: backward

  - reason: Integer matmul computes in float32.
    example: "int64 [[16777217]] times [[1]] gives 16777216; the right value is 16777217."
    versions: ["3.3.1"]
    op: [MatMul, Einsum, Gemm]
    case: [integers_past_2_to_the_24, integers_past_2_to_the_53, gemm_int64]
    dtype: [int32, int64]
