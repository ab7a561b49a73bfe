format: 1
known:
  - reason: Attention takes an integer mask for a boolean one, where the specification adds it to the scores.
    example: float32 Attention, on Q = [1] of shape [1, 1, 1, 1], K = [1, 1] of shape [1, 1, 2, 1], V = [1, 2] of
      shape [1, 1, 2, 1], attn_mask = [0, 1] of shape [1, 2], gives 2 in Y; the right value is 1.731059.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Attention, case: integer_mask, dtype: float32, direction: forward, symptom: wrong, max_error: 8.9}
    witness: {op: Attention, inputs: {Q: {shape: [1, 1, 1, 1], values: [1]}, K: {shape: [1, 1, 2, 1], values: [1]},
       V: {shape: [1, 1, 2, 1], values: [1, 2]}, attn_mask: {dtype: int32, shape: [1, 2], values: [0, 1]}}, dtypes:
       [float32], backward: false}
    gives: 2.0

  - reason: Attention refuses nonpad_kv_seqlen, and a mask that is shorter than the keys.
    example: float32 Attention, on nonpad_kv_seqlen = [1], Q = [1] of shape [1, 1, 1, 1], K = [1] of shape [1, 1, 1,
      1], V = [1] of shape [1, 1, 1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Attention, case: [padded_cache, short_mask, window_with_a_padded_cache], symptom: rejected}
    witness:
      op: Attention
      opset: 24
      dtypes: [float32]
      inputs:
        nonpad_kv_seqlen: {values: [1]}
        Q: {shape: [1, 1, 1, 1], values: [1.0]}
        K: {shape: [1, 1, 1, 1], values: [1.0]}
        V: {shape: [1, 1, 1, 1], values: [1.0]}
      backward: false

  - reason: LinearAttention refuses the third output that opset 29 gave it.
    example: Asking for `states` fails an assertion.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: LinearAttention, case: more_value_heads, dtype: [float16, float32], symptom: rejected}
    witness: {op: LinearAttention, opset: 29, attrs: {q_num_heads: 1, kv_num_heads: 1, update_rule: linear}, inputs: [{values: [[[1]]]}, {values: [[[1]]]}, {values: [[[1]]]}], outputs: [output, present_state, states], backward: false}
