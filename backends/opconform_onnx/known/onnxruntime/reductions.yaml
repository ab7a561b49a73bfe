known:
  - reason: Reductions of int64 go through float64, so results past 2^53 lose digits.
    example: "ReduceSum of int64 [9007199254740993, 0] gives 9007199254740992; the right value is 9007199254740993."
    kind: fault
    versions: ["1.32.0"]
    dtype: int64
    symptom: imprecise
    max_error: 1e-15
    checks:
      - {op: [ReduceSum, ReduceMean, ReduceProd, ReduceL1, ReduceSumSquare], case: past_2_to_the_53}
      - {op: ReduceSum, case: reducesum_int64}
      - {op: Einsum, case: integers_past_2_to_the_53, params: {equation: "ij,kl->ik"}}
    witness: {op: ReduceSum, dtypes: [int64], inputs: {data: {values: [9007199254740993, 0]}}}
    gives: 9007199254740992

  - reason: ReduceMax and ReduceMin refuse an empty axis of booleans.
    example: "ReduceMax of bool shape [2, 0] along axis 1 raises; the right value is false."
    kind: fault
    versions: ["1.32.0"]
    op: [ReduceMax, ReduceMin]
    case: no_integers_to_reduce
    dtype: bool
    symptom: rejected
    witness: {op: ReduceMax, dtypes: [bool], inputs: {data: {values: []}}}
