known:
  - reason: The fused CPU kernel takes a row of NaN scores for a fully masked one, when it is shorter than a vector.
    example: "Q = [[[[nan]]]] with K = V = [[[[1]]]] gives 0; the right value is NaN."
    versions: ["2.13.0"]
    status: fail
    depends_on_processor: true
    op: Attention
    case: nan_in_a_query

  - reason: Choosing the fused kernel reads a mask's second-last axis, so a mask with one axis is rejected.
    example: "A mask of shape [6] for 6 keys raises IndexError; it should broadcast over the queries."
    versions: ["2.13.0"]
    status: fail
    op: Attention
    case: mask_broadcasts
    params: {mask: [[6]]}
    direction: forward
