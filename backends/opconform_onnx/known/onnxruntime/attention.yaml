known:
  - reason: float64 Attention runs as ONNX's expansion, which takes the scale's square root in float32.
    example: "With head size 1, scale 0.5 and Q = K = 1, the score is 0.49999998; the right value is 0.5."
    versions: ["1.32.0"]
    status: fail
    op: Attention
    dtype: float64
    direction: forward
    case:
      - added_mask
      - boolean_mask
      - causal
      - cross_attention
      - grouped_queries
      - heads_side_by_side
      - large_scores
      - long_rows
      - lowest_number_as_mask
      - many_queries
      - padded_cache
      - past
      - peaked
      - probabilities
      - softcap
      - window

  - reason: Attention wants a mask's last two axes in full, so it rejects one that broadcasts over queries or is short.
    example: "The padding mask of shape [2, 1, 1, 6] for 5 queries and 6 keys is rejected; it should broadcast."
    versions: ["1.32.0"]
    status: fail
    op: Attention
    checks:
      - {case: mask_broadcasts, params: {mask: [[6], [2, 1, 1, 6]]}}
      - {case: short_mask}

  - reason: Attention hides a key with the lowest finite number, which shows in the scores that it outputs.
    example: "A causal mask with qk_matmul_output_mode 2 gives -3.4e38 for a later key; the right value is -inf."
    versions: ["1.32.0"]
    status: fail
    op: Attention
    case: scores_of_hidden_keys
    params: {mode: 2}

  - reason: With V of another dtype, Attention runs as ONNX's expansion, whose last MatMul then has two types.
    example: "float32 Q and K with float16 V are rejected with a type error; the result should be float32."
    versions: ["1.32.0"]
    status: fail
    op: Attention
    case: values_of_another_dtype

  - reason: Attention rejects an empty batch and an empty sequence of queries.
    example: "Q of shape [0, 2, 2, 4] is rejected; the result should be empty."
    versions: ["1.32.0"]
    status: fail
    op: Attention
    case: empty

  - reason: RotaryEmbedding takes a sequence longer than the cache to need more cache, whatever the positions are.
    example: "The positions [0, 1, 2, 0, 1] with a cache of 3 rows are rejected; each is within the cache."
    versions: ["1.32.0"]
    status: fail
    op: RotaryEmbedding
    case: more_tokens_than_positions
