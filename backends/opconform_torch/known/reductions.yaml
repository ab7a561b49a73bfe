known:
  - reason: amax and amin refuse an empty axis by design, where ONNX gives the dtype's lowest or highest value.
    example: "ReduceMax of shape [2, 0, 3] along axis 1 raises IndexError; the right value is -inf throughout."
    kind: deliberate
    versions: ["2.13.0"]
    op: [ReduceMax, ReduceMin]
    case: [nothing_to_reduce, no_integers_to_reduce]
    symptom: rejected
    witness: {op: ReduceMax, dtypes: [float32], inputs: {data: {values: []}}, backward: false}

  - reason: prod keeps its running product in the input's 16 bits, so it drifts and overflows.
    example: "float16 [1000, 1000, 0.001] gives inf; the right value is 1000.5."
    kind: undecided
    versions: ["2.13.0"]
    op: ReduceProd
    dtype: [float16, bfloat16]
    checks:
      - {case: [long, partial_products_past_float16], symptom: [non-finite, wrong, imprecise], max_error: 1.3}
      - {case: no_axes, params: {noop: 0}, symptom: [wrong, imprecise], max_error: 0.17}
      - {case: nan, symptom: non-finite, max_share: 0.058}
      - {symptom: imprecise, max_error: 0.032}
    witness:
      op: ReduceProd
      dtypes: [float16]
      inputs: {data: {shape: [2, 3], values: [1000, 1000, 0.001, 1, 2, 3]}, axes: {values: [1]}}
      backward: false
    gives: .inf

  - reason: The gradient of prod divides the whole product by each factor, so it is 0 where that product underflows.
    example: "The gradient of ReduceProd at float32 [3e-25, 2e-28] is [0, 0]; the right value is [2e-28, 3e-25]."
    kind: fault
    versions: ["2.13.0"]
    op: ReduceProd
    case: whole_product_underflows
    direction: backward
    symptom: wrong
    max_error: 1.1
    max_share: 0.45
    witness:
      op: ReduceProd
      dtypes: [float32]
      inputs: {data: {values: [3.0e-25, 2.0e-28]}}
      backward: {upstream: {values: [1]}}
    gives: 0

  - reason: topk promises no order among equal values, where ONNX puts the lower index first.
    example: "The top 2 of [0, 0, 0, 0] are at [2, 3]; the right indices are [0, 1]."
    kind: deliberate
    versions: ["2.13.0"]
    op: TopK
    symptom: [wrong, imprecise]
    max_error: 17
    checks:
      - {case: ties}
      - {case: lengths, max_share: 0.01}  # where two drawn values happen to be equal
    witness: {op: TopK, dtypes: [float32], inputs: {X: {values: [0, 0, 0, 0]}, K: {values: [2]}}, backward: false}
    gives: [2, 3]

  - reason: logsumexp rounds its sum to 16 bits before it takes the logarithm.
    example: "float16 [0, -8] gives 0; the right value is 0.000335."
    kind: undecided
    versions: ["2.13.0"]
    op: ReduceLogSumExp
    dtype: [float16, bfloat16]
    direction: forward
    symptom: [wrong, imprecise]
    max_error: 0.032
    witness: {op: ReduceLogSumExp, dtypes: [float16], inputs: {data: {values: [0, -8]}}, backward: false}
    gives: 0

  - reason: The gradient of logcumsumexp goes through the upstream gradient's logarithm, which it keeps in 16 bits.
    example: "For one bfloat16 element and an upstream gradient of 1e30 it is 9.3e29; the right value is 1e30."
    kind: undecided
    versions: ["2.13.0"]
    op: LogCumSumExp
    dtype: [float16, bfloat16]
    direction: backward
    symptom: [wrong, imprecise]
    checks:
      - {case: long, max_error: 80, max_share: 0.9}
      - {max_error: 0.25}
    witness:
      op: LogCumSumExp
      attrs: {axis: 0}
      dtypes: [bfloat16]
      inputs: {X: {values: [0]}}
      backward: {upstream: {values: [1e+30]}}
    gives: 9.26e+29
