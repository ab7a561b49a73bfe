known:
  - reason: amax and amin refuse an empty axis by design, where ONNX gives the dtype's lowest or highest value.
    example: "ReduceMax of shape [2, 0, 3] along axis 1 raises IndexError; the right value is -inf throughout."
    versions: ["2.13.0"]
    status: fail
    op: [ReduceMax, ReduceMin]
    case: [nothing_to_reduce, no_integers_to_reduce]

  - reason: prod keeps its running product in the input's 16 bits, so it drifts and overflows.
    example: "float16 [1000, 1000, 0.001] gives inf; the right value is 1000.5."
    versions: ["2.13.0"]
    status: fail
    op: ReduceProd
    dtype: [float16, bfloat16]
    case: [long, partial_products_past_float16]

  - reason: prod's 16-bit running product takes short rows past their bound too, in some orders of multiplication.
    example: "float16 products of 17 factors are on average 1.7 times as far off as one rounding explains."
    versions: ["2.13.0"]
    status: fail
    depends_on_processor: true
    op: ReduceProd
    dtype: [float16, bfloat16]
    checks:
      - {case: along_axes}
      - {case: no_axes, params: {noop: 0}}

  - reason: topk promises no order among equal values, where ONNX puts the lower index first.
    example: "The top 2 of [0, 0, 0, 0] are at [2, 3]; the right indices are [0, 1]."
    versions: ["2.13.0"]
    status: fail
    op: TopK
    case: ties
