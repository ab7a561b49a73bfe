known:
  - reason: CumSum keeps its running sum in float16.
    example: "CumSum of float16 [2048, 1, 1] ends in 2048; the right value is 2050."
    versions: ["2.10.0"]
    op: CumSum
    case: [along_axes, exclusive_and_reverse, long, not_finite, equal_terms]
    dtype: float16

  - reason: CumSum's kernel fails on an empty axis.
    example: "CumSum along an axis of size 0 raises 'Launch kernel failed'; the right result is empty."
    versions: ["2.10.0"]
    op: CumSum
    case: lengths
    params: {n: 0}

  - reason: Summing or reducing over an empty axis leaves the output unwritten.
    example: "ReduceSum along an axis of size 0 gives whatever was in memory, such as -2.3e11; the right value is 0."
    versions: ["2.10.0"]
    depends_on_processor: true
    checks:
      - {op: [ReduceMax, ReduceMin, ReduceSum, ReduceProd, ReduceMean], case: [nothing_to_reduce, no_integers_to_reduce]}
      - {op: [ReduceL1, ReduceL2, ReduceSumSquare, ReduceLogSum, ReduceLogSumExp], case: nothing_to_reduce}
      - {op: DequantizeLinear, case: degenerate, direction: backward}
      - {op: [MatMul, Gemm, Einsum], case: empty}
      - {op: [BatchNormalization, FusedLinearParamGradAdd], case: empty_batch}
      - {op: Clip, case: shapes, params: {shape: [[0, 3]]}, direction: backward}
      - {op: Tile, case: degenerate, direction: backward}

  - reason: ReduceMean takes integers through float32, and ReduceSum through float64.
    example: "ReduceMean of int32 [16777217] gives 16777216."
    versions: ["2.10.0"]
    checks:
      - {op: ReduceMean, case: [past_2_to_the_24, past_2_to_the_53]}
      - {op: ReduceSum, case: [past_2_to_the_53, integer_limits, reducesum_int64], dtype: [int64, uint64]}
      - {op: [ReduceSumSquare, ReduceL1], case: past_2_to_the_53}
      - {op: Einsum, case: integers_past_2_to_the_53, params: {equation: "ij,kl->ik"}}

  - reason: The gradient of ReduceProd keeps its running products in float16.
    example: "Along 4,099 float16 factors near 1, one gradient is 0.4333; the right value is 0.4639."
    versions: ["2.10.0"]
    depends_on_processor: true
    op: ReduceProd
    case: [along_axes, several_axes, no_axes, long, partial_products_past_float16]
    dtype: float16
    direction: backward

  - reason: Softmax and LogSoftmax give zero weight, not NaN, to a row that holds a NaN or is wholly masked.
    example: "Softmax of [0, NaN, 1] gives [0, NaN, 0]; every element should be NaN."
    versions: ["2.10.0"]
    depends_on_processor: true
    checks:
      - {op: LogSoftmax, case: nan}
      - {op: Softmax, case: [nan, wholly_masked], dtype: float32}
