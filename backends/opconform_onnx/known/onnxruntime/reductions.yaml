known:
  - reason: Reductions of int64 go through float64, so results past 2^53 lose digits.
    example: "ReduceSum of int64 [9007199254740993, 0] gives 9007199254740992; the right value is 9007199254740993."
    versions: ["1.32.0"]
    status: fail
    dtype: int64
    checks:
      - {op: [ReduceSum, ReduceMean, ReduceProd, ReduceL1, ReduceSumSquare], case: past_2_to_the_53}
      - {op: ReduceSum, case: reducesum_int64}

  - reason: ReduceMax and ReduceMin refuse an empty axis of booleans.
    example: "ReduceMax of bool shape [2, 0] along axis 1 raises; the right value is false."
    versions: ["1.32.0"]
    status: fail
    op: [ReduceMax, ReduceMin]
    case: no_integers_to_reduce
    dtype: bool
