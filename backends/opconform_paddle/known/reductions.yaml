known:
  - reason: The gradient of cumprod is far slower than linear in the length of the axis.
    example: "The gradient of CumProd along the last axis of shape [2, 4099] was still running after 60 s."
    kind: fault
    ordinary: true
    versions: ["3.3.1"]
    depends_on_processor: true
    op: CumProd
    case: long
    direction: backward
    symptom: timeout
    witness:
      op: CumProd
      dtypes: [float32]
      inputs: {x: {shape: [2, 4099], values: [1]}, axis: {shape: [], values: [1]}}
      backward: {upstream: {values: [1]}}

  - reason: logcumsumexp starts from the lowest finite number, not from -inf.
    example: "LogCumSumExp of float32 [-inf, 0] gives [-3.4e38, 0]; the right value is [-inf, 0]."
    kind: fault
    versions: ["3.3.1"]
    op: LogCumSumExp
    case: [not_finite, masked]
    dtype: [float32, float64]
    direction: forward
    symptom: non-finite
    max_share: 0.71
    witness:
      op: LogCumSumExp
      attrs: {axis: 0}
      dtypes: [float32]
      inputs: {X: {values: [-.inf, 0]}}
      backward: false
    gives: -3.4028235e+38

  - reason: logsumexp subtracts the maximum even when that is infinite.
    example: "ReduceLogSumExp of [inf, 0] gives NaN; the right value is inf."
    kind: fault
    versions: ["3.3.1"]
    op: ReduceLogSumExp
    symptom: non-finite
    checks:
      - {case: infinities, dtype: float32, direction: forward, max_share: 0.7}
      - {case: all_infinite, dtype: [float32, float64]}
    witness: {op: ReduceLogSumExp, dtypes: [float32], inputs: {data: {values: [.inf, 0]}}, backward: false}
    gives: .nan

  - reason: amax and amin over an empty axis return uninitialised memory.
    example: "ReduceMax along axis 0 of float32 shape [0, 2] gives whatever was there; the right value is -inf."
    kind: fault
    versions: ["3.3.1"]
    depends_on_processor: true
    op: [ReduceMax, ReduceMin]
    case: [nothing_to_reduce, no_integers_to_reduce]
    symptom: [non-finite, wrong]
    max_error: 2.7
    witness: {op: ReduceMax, dtypes: [float32], inputs: {data: [0, 2], axes: {values: [0]}}, backward: false}

  - reason: The gradient of prod divides the product by each element.
    example: "The gradient of ReduceProd at [0, 2] is [NaN, 0]; the right value is [2, 0]."
    kind: fault
    ordinary: true
    versions: ["3.3.1"]
    op: ReduceProd
    case: zeros
    dtype: [float32, float64]
    direction: backward
    symptom: non-finite
    max_share: 0.43
    witness:
      op: ReduceProd
      dtypes: [float32]
      inputs: {data: {values: [0, 2]}}
      backward: {upstream: {values: [1]}}
    gives: .nan

  - reason: topk does not put the lower index first among equals, as ONNX does.
    example: "The top 3 of five ones have the indices [2, 4, 3]; the right value is [0, 1, 2]."
    kind: deliberate
    versions: ["3.3.1"]
    op: TopK
    case: ties
    symptom: wrong
    max_error: 8.4
    witness: {op: TopK, dtypes: [float32], inputs: {X: {shape: [5], values: [1]}, K: {values: [3]}}, backward: false}

  - reason: argmax, from which Hardmax is made, does not put the lowest finite number above -inf.
    example: "Hardmax of float32 [-inf, -3.4028235e38, -inf] gives [1, 0, 0]; the right value is [0, 1, 0]."
    kind: fault
    versions: ["3.3.1"]
    op: Hardmax
    case: infinities
    dtype: [float32, float64]
    direction: forward
    symptom: wrong
    max_error: 1.5
    max_share: 0.31
    witness:
      op: Hardmax
      dtypes: [float32]
      inputs: {input: {values: [-.inf, -3.4028235e+38, -.inf]}}
      backward: false
    gives: [1, 0]
