known:
  - reason: softmax and log_softmax clip each logit at 64 below the largest, so a masked one keeps some weight.
    example: "LogSoftmax of [0, -100] gives [0, -64]; the right value is [0, -100]. Softmax of [0, -inf] gives [1, 1.6e-28]."
    kind: deliberate
    versions: ["3.3.1"]
    checks:
      - {op: Softmax, case: [wide_spread, masked, limits], dtype: [float32, float64], symptom: [wrong, imprecise],
         max_error: 1500, max_share: 0.87}
      - {op: LogSoftmax, case: wide_spread, dtype: [float32, float64], direction: forward, symptom: wrong,
         max_error: 0.9, max_share: 0.86}
      - {op: LogSoftmax, case: masked, params: {mask: "-inf"}, dtype: [float32, float64], direction: forward,
         symptom: non-finite, max_share: 0.43}
      - {op: LogSoftmax, case: limits, dtype: float64, symptom: non-finite, max_share: 0.43}
      - {op: SoftmaxCrossEntropyLoss, case: confidently_wrong, dtype: [float32, float64], symptom: [wrong,
         imprecise], max_error: 1.5}
      - {op: Add+Softmax, case: softmax_after_a_mask, dtype: [float32, float64], symptom: imprecise,
         max_error: 5.6e-26}
      - {op: Attention, case: probabilities, symptom: imprecise, max_error: 5.6e-26}
      - {op: Attention, case: [causal_and_not_square, infinite_mask, query_with_no_key, causal_and_mask, short_mask,
         softcap, padded_cache, window_with_a_padded_cache], direction: backward, symptom: imprecise,
         max_error: 5.6e-26}
    witness: {op: LogSoftmax, dtypes: [float32], inputs: {input: {values: [0, -100]}}, backward: false}
    gives: -64

  - reason: The vector kernel of softmax loses a NaN when it clips the logits.
    example: "Softmax of float32 [0, NaN] and 15 more zeros gives [0.0625, 1e-29, 0.0625, ...]; every element should be NaN."
    kind: fault
    versions: ["3.3.1"]
    depends_on_processor: true
    op: Softmax
    case: [nan, infinity]
    dtype: float32
    symptom: non-finite
    witness:
      op: Softmax
      dtypes: [float32]
      inputs:
        input:
          values:
            - [0, .nan, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
            - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
      backward: false
    gives: [0.0625, 1.0e-29]

  - reason: layer_norm leaves the scale out of the input's gradient unless the scale's own gradient is wanted too.
    example: "For x [[1, 2, 4]], a frozen scale [1, 2, 3] and upstream ones, grad(x) is about 0; the right value is [-0.115, 0.172, -0.057]."
    kind: fault
    ordinary: true
    versions: ["3.3.1"]
    op: LayerNormalization
    case: not_finite
    dtype: float32
    direction: backward
    symptom: wrong
    max_error: 13
    witness:
      op: LayerNormalization
      dtypes: [float32]
      inputs: {X: {shape: [1, 3], values: [1, 2, 4]}, Scale: {values: [1, 2, 3]}}
      backward: {wrt: [X], upstream: {values: [1]}}
    gives: [8.51489e-9, 3.406e-8, -4.2574e-8]

  - reason: Integer matmul computes in float32.
    example: "int64 [[16777217]] times [[1]] gives 16777216; the right value is 16777217."
    kind: fault
    versions: ["3.3.1"]
    op: [MatMul, Einsum, Gemm]
    case: [integers_past_2_to_the_24, integers_past_2_to_the_53, gemm_int64]
    dtype: [int32, int64]
    symptom: [wrong, imprecise]
    max_error: 0.1
    max_share: 0.13
    witness:
      op: MatMul
      dtypes: [int64]
      inputs: {A: {shape: [1, 1], values: [16777217]}, B: {shape: [1, 1], values: [1]}}
    gives: 16777216
