known:
  - reason: float64 Attention runs as ONNX's expansion, which takes the scale's square root in float32.
    example: "With head size 1, scale 0.5 and Q = K = 1, the score is 0.49999998; the right value is 0.5."
    kind: undecided
    versions: ["1.32.0"]
    op: Attention
    case: [added_mask, boolean_mask, causal, cross_attention, grouped_queries, heads_side_by_side, large_scores,
      long_rows, lowest_number_as_mask, many_queries, padded_cache, past, peaked, probabilities, softcap, window]
    dtype: float64
    direction: forward
    symptom: imprecise
    max_error: 2.9e-6
    witness:
      op: Attention
      attrs: {scale: 0.5}
      dtypes: [float64]
      inputs:
        Q: {shape: [1, 1, 1, 1], values: [1]}
        K: {shape: [1, 1, 2, 1], values: [1, -3]}
        V: {shape: [1, 1, 2, 1], values: [1, 100]}
      backward: false
    gives: 12.80109

  - reason: Attention wants a mask's last two axes in full, so it rejects one that broadcasts over queries or is short.
    example: "The padding mask of shape [2, 1, 1, 6] for 5 queries and 6 keys is rejected; it should broadcast."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: Attention
    symptom: rejected
    checks:
      - {case: mask_broadcasts, params: {mask: [[6], [2, 1, 1, 6]]}}
      - {case: short_mask}
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 1, 1], values: [1]}
        K: {shape: [1, 1, 1, 1], values: [1]}
        V: {shape: [1, 1, 1, 1], values: [1]}
        attn_mask: {values: [1]}
      backward: false

  - reason: Attention hides a key with the lowest finite number, which shows in the scores that it outputs.
    example: "A causal mask with qk_matmul_output_mode 2 gives -3.4e38 for a later key; the right value is -inf."
    kind: fault
    versions: ["1.32.0"]
    op: Attention
    case: scores_of_hidden_keys
    params: {mode: 2}
    symptom: non-finite
    max_share: 0.8
    witness:
      op: Attention
      attrs: {qk_matmul_output_mode: 2, is_causal: 1}
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 1, 1], values: [1]}
        K: {shape: [1, 1, 2, 1], values: [1]}
        V: {shape: [1, 1, 2, 1], values: [1]}
      outputs: [qk_matmul_output]
      backward: false
    gives: -3.4028235e+38

  - reason: With V of another dtype, Attention runs as ONNX's expansion, whose last MatMul then has two types.
    example: "float32 Q and K with float16 V are rejected with a type error; the result should be float32."
    kind: fault
    versions: ["1.32.0"]
    op: Attention
    case: values_of_another_dtype
    symptom: rejected
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 1, 1], values: [1]}
        K: {shape: [1, 1, 1, 1], values: [1]}
        V: {shape: [1, 1, 1, 1], dtype: float16, values: [1]}
      backward: false

  - reason: Attention rejects an empty batch and an empty sequence of queries.
    example: "Q of shape [0, 2, 2, 4] is rejected; the result should be empty."
    kind: fault
    versions: ["1.32.0"]
    op: Attention
    case: empty
    symptom: rejected
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [0, 1, 1, 1], values: []}
        K: {shape: [0, 1, 1, 1], values: []}
        V: {shape: [0, 1, 1, 1], values: []}
      backward: false

  - reason: RotaryEmbedding takes a sequence longer than the cache to need more cache, whatever the positions are.
    example: "The positions [0, 1, 2, 0, 1] with a cache of 3 rows are rejected; each is within the cache."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: RotaryEmbedding
    case: more_tokens_than_positions
    symptom: rejected
    witness:
      op: RotaryEmbedding
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 4, 4], values: [1]}
        cos_cache: {shape: [2, 2], values: [1]}
        sin_cache: {shape: [2, 2], values: [1]}
        position_ids: {shape: [1, 4], values: [1, 1, 1, 1]}
      backward: false
