format: 1
known:
  - reason: Attention ignores its window.
    example: float32 Attention with left_window_size 1, on Q = [1, 1] of shape [1, 1, 2, 1], K = [1, 1] of shape [1,
      1, 2, 1], V = [1, 1] of shape [1, 1, 2, 1], past_key = [1] of shape [1, 1, 1, 1], gives 0.6667 in Y; the right
      value is 1.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Attention, case: [window, window_with_a_padded_cache, window_with_a_past], direction: forward, symptom:
         wrong, max_error: 6.0}
    witness:
      op: Attention
      attrs: {left_window_size: 1}
      opset: 25
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 2, 1], values: [1.0]}
        K: {shape: [1, 1, 2, 1], values: [1.0]}
        V: {shape: [1, 1, 2, 1], values: [1.0]}
        past_key: {shape: [1, 1, 1, 1], values: [1.0]}
        past_value: {shape: [1, 1, 1, 1], values: [0.0]}
      backward: false
    gives: 0.6667

  - reason: In bfloat16, Attention gives a query with no key the mean of the values, and not zeros.
    example: bfloat16 Attention with is_causal 1, on Q = [1, 1] of shape [1, 1, 2, 1], K = [1] of shape [1, 1, 1, 1],
      V = [1] of shape [1, 1, 1, 1], nonpad_kv_seqlen = [1], gives 1 in Y; the right value is 0.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Attention, case: [masked_queries, padded_cache], dtype: bfloat16, direction: forward, symptom: wrong,
         max_error: 8.7, max_share: 0.52}
    witness:
      op: Attention
      attrs: {is_causal: 1}
      opset: 24
      dtypes: [bfloat16]
      inputs:
        Q: {shape: [1, 1, 2, 1], values: [1.0]}
        K: {shape: [1, 1, 1, 1], values: [1.0]}
        V: {shape: [1, 1, 1, 1], values: [1.0]}
        nonpad_kv_seqlen: {values: [1]}
      backward: false
    gives: 1.0

  - reason: Maxima start from the lowest finite number and not from -infinity, which also spoils the gradient graph
      of a masked Attention.
    example: float32 ReduceMax, on data = [-infinity], gives -3.403e+38 in reduced; the right value is -infinity.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Attention, case: [masked_queries, padded_cache, query_with_no_key, window_with_a_padded_cache],
         direction: backward, symptom: non-finite}
      - {op: ReduceMax, case: [all_infinite, nothing_to_reduce], dtype: float32, direction: forward, symptom:
         non-finite}
      - {op: MaxPool, case: [maxpool_neginf, negative_infinity], dtype: float32, direction: forward, symptom:
         [non-finite, wrong], max_error: 0.94}
      - {op: GlobalMaxPool, case: negative_infinity, dtype: float32, direction: forward, symptom: non-finite}
    witness: {op: ReduceMax, dtypes: [float32], inputs: {data: {values: [-.inf]}}, backward: false}
    gives: -3.403e+38
