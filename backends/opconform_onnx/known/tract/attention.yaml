format: 1
known:
  - reason: Attention aligns its causal mask with the first key though there is a past, and ignores the window.
    example: float32 Attention with is_causal 1, on Q = [1] of shape [1, 1, 1, 1], K = [1] of shape [1, 1, 1, 1], V
      = [1] of shape [1, 1, 1, 1], past_key = [1] of shape [1, 1, 1, 1], gives 3 in Y; the right value is 2.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    op: Attention
    case: [decoding_one_token, past, window, window_with_a_past]
    dtype: [float16, float32, float64]
    direction: forward
    symptom: wrong
    max_error: 26.0
    witness: {op: Attention, attrs: {is_causal: 1}, inputs: {Q: {shape: [1, 1, 1, 1], values: [1]}, K: {shape: [1,
       1, 1, 1], values: [1]}, V: {shape: [1, 1, 1, 1], values: [1]}, past_key: {shape: [1, 1, 1, 1], values: [1]},
       past_value: {shape: [1, 1, 1, 1], values: [3]}}, dtypes: [float32], backward: false}
    gives: 3.0

  - reason: Attention wants a mask's last two axes in full.
    example: float32 Attention, on Q = [1, 1] of shape [1, 1, 2, 1], K = [1] of shape [1, 1, 1, 1], V = [1] of shape [1,
      1, 1, 1], attn_mask = [1], raises an error.
    kind: fault
    versions: ["0.23.9"]
    op: Attention
    case: [mask_broadcasts, short_mask]
    dtype: float32
    symptom: rejected
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 2, 1], values: [1.0]}
        K: {shape: [1, 1, 1, 1], values: [1.0]}
        V: {shape: [1, 1, 1, 1], values: [1.0]}
        attn_mask: {values: [1.0]}
      backward: false

  - reason: Attention gives NaN for a query whose keys are all masked, where ONNX gives zeros.
    example: float32 Attention, on Q = [1, 1] of shape [1, 1, 2, 1], K = [1] of shape [1, 1, 1, 1], V = [1] of shape [1,
      1, 1, 1], attn_mask = [-inf, 1] of shape [2, 1], gives nan in Y; the right value is 0.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    op: Attention
    case: [masked_keys, query_with_no_key]
    dtype: [float16, float32]
    symptom: non-finite
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 2, 1], values: [1.0]}
        K: {shape: [1, 1, 1, 1], values: [1.0]}
        V: {shape: [1, 1, 1, 1], values: [1.0]}
        attn_mask: {shape: [2, 1], values: [-.inf, 1.0]}
      backward: false
    gives: .nan
