known:
  - reason: The fused CPU kernel takes a row of NaN scores for a fully masked one, when it is shorter than a vector.
    example: "Q = [[[[nan]]]] with K = V = [[[[1]]]] gives 0; the right value is NaN."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true
    op: Attention
    case: nan_in_a_query
    symptom: non-finite
    max_share: 0.8
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 2, 1], values: [.nan, 1]}
        K: {shape: [1, 1, 1, 1], values: [1]}
        V: {shape: [1, 1, 1, 1], values: [1]}
      backward: false
    gives: 0

  - reason: Choosing the fused kernel reads a mask's second-last axis, so a mask with one axis is rejected.
    example: "A mask of shape [6] for 6 keys raises IndexError; it should broadcast over the queries."
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    op: Attention
    case: mask_broadcasts
    params: {mask: [[6]]}
    direction: forward
    symptom: rejected
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [1, 1, 1, 1], values: [1]}
        K: {shape: [1, 1, 1, 1], values: [1]}
        V: {shape: [1, 1, 1, 1], values: [1]}
        attn_mask: {values: [1]}
      backward: false
