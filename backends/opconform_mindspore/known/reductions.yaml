known:
  - reason: CumSum keeps its running sum in float16.
    example: "CumSum of float16 [2048, 1, 1] ends in 2048; the right value is 2050."
    kind: undecided
    versions: ["2.10.0"]
    op: CumSum
    case: [along_axes, exclusive_and_reverse, long, not_finite, equal_terms]
    dtype: float16
    symptom: [wrong, imprecise]
    max_error: 0.57
    witness:
      op: CumSum
      dtypes: [float16]
      inputs: {x: {shape: [4096], values: [1]}, axis: {shape: [], values: [0]}}
      backward: false
    gives: 2048

  - reason: CumSum's kernel fails on an empty axis.
    example: "CumSum along an axis of size 0 raises 'Launch kernel failed'; the right result is empty."
    kind: fault
    versions: ["2.10.0"]
    op: CumSum
    case: lengths
    params: {n: 0}
    symptom: rejected
    witness:
      op: CumSum
      dtypes: [float32]
      inputs: {x: {shape: [1, 0], values: []}, axis: {shape: [], values: [1]}}
      backward: false

  - reason: Summing or reducing over an empty axis leaves the output uninitialised.
    example: "ReduceSum along an axis of size 0 gives whatever was in memory, such as -2.3e11; the right value is 0."
    kind: fault
    versions: ["2.10.0"]
    depends_on_processor: true
    checks:
      - {op: [ReduceMax, ReduceMin, ReduceSum, ReduceProd, ReduceMean], case: [nothing_to_reduce,
         no_integers_to_reduce], symptom: [non-finite, wrong, imprecise], max_error: 2500000000000}
      - {op: [ReduceL1, ReduceL2, ReduceSumSquare, ReduceLogSum, ReduceLogSumExp], case: nothing_to_reduce,
         symptom: [non-finite, wrong, imprecise], max_error: 3.5e+17}
      - {op: DequantizeLinear, case: degenerate, direction: backward, symptom: wrong, max_error: 0.1}
      - {op: [MatMul, Gemm, Einsum], case: empty, symptom: [wrong, imprecise], max_error: 2.8e+25}
      - {op: [BatchNormalization, FusedLinearParamGradAdd], case: empty_batch, symptom: [non-finite, wrong,
         imprecise], max_error: 7.8e+22}
      - {op: Clip, case: shapes, params: {shape: [[0, 3]]}, direction: backward, symptom: [non-finite, imprecise],
         max_error: 9.4e-38}
      - {op: Tile, case: degenerate, direction: backward, symptom: wrong, max_error: 2.1}
    witness: {op: ReduceSum, dtypes: [float32], inputs: {data: [0, 64], axes: {values: [0]}}, backward: false}

  - reason: ReduceMean takes integers through float32, and ReduceSum through float64.
    example: "ReduceMean of int32 [16777217] gives 16777216."
    kind: fault
    versions: ["2.10.0"]
    checks:
      - {op: ReduceMean, case: [past_2_to_the_24, past_2_to_the_53], symptom: imprecise, max_error: 2.5e-7}
      - {op: ReduceSum, case: [past_2_to_the_53, integer_limits, reducesum_int64], dtype: [int64, uint64],
         symptom: [wrong, imprecise], max_error: 3}
      - {op: [ReduceSumSquare, ReduceL1], case: past_2_to_the_53, symptom: imprecise, max_error: 1e-15}
      - {op: Einsum, case: integers_past_2_to_the_53, params: {equation: "ij,kl->ik"}, symptom: imprecise,
         max_error: 1e-15}
    witness: {op: ReduceMean, dtypes: [int32], inputs: {data: {values: [16777217]}}}
    gives: 16777216

  - reason: The gradient of ReduceProd keeps its running products in float16.
    example: "Along 4,099 float16 factors near 1, one gradient is 0.4333; the right value is 0.4639."
    kind: undecided
    versions: ["2.10.0"]
    depends_on_processor: true
    op: ReduceProd
    dtype: float16
    direction: backward
    checks:
      - {case: [along_axes, several_axes, no_axes, long], symptom: [wrong, imprecise], max_error: 0.25}
      - {case: partial_products_past_float16, symptom: non-finite, max_error: 0.01, max_share: 0.6}
    witness:
      op: ReduceProd
      dtypes: [float16]
      inputs: {data: {values: [[1000, 1000, 1, 0], [1, 2, 3, 4]]}, axes: {values: [1]}}
      backward: {upstream: {values: [1]}}
    gives: .nan

  - reason: Softmax and LogSoftmax give zero weight, not NaN, to a row that holds a NaN or is wholly masked.
    example: "Softmax of [0, NaN, 1] gives [0, NaN, 0]; every element should be NaN."
    kind: fault
    versions: ["2.10.0"]
    depends_on_processor: true
    checks:
      - {op: LogSoftmax, case: nan, symptom: non-finite}
      - {op: LogSoftmax, case: [infinity, wholly_masked], dtype: [float16, float32],
         symptom: [non-finite, imprecise], max_error: 7.8e-6, max_share: 0.55}
      - {op: Softmax, case: [nan, wholly_masked], dtype: float32, symptom: [non-finite, wrong], max_error: 1.1e+29}
    witness: {op: Softmax, dtypes: [float32], inputs: {input: {values: [[0, .nan, 1], [0, 0, 0]]}}, backward: false}
    gives: 0
