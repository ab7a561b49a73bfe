known:
  - reason: The gradient of cumprod is far slower than linear in the length of the axis.
    example: "The gradient of CumProd along the last axis of shape [2, 4099] was still running after 60 s."
    versions: ["3.3.1"]
    status: timeout
    depends_on_processor: true
    op: CumProd
    case: long
    direction: backward

  - reason: logcumsumexp starts from the lowest finite number, not from -inf.
    example: "LogCumSumExp of float32 [-inf, 0] gives [-3.4e38, 0]; the right value is [-inf, 0]."
    versions: ["3.3.1"]
    op: LogCumSumExp
    case: [not_finite, masked]
    dtype: [float32, float64]
    direction: forward

  - reason: logsumexp subtracts the maximum even when that is infinite.
    example: "ReduceLogSumExp of [inf, 0] gives NaN; the right value is inf."
    versions: ["3.3.1"]
    op: ReduceLogSumExp
    checks:
      - {case: infinities, dtype: float32, direction: forward}
      - {case: all_infinite, dtype: [float32, float64]}

  - reason: amax and amin over an empty axis return uninitialised memory.
    example: "ReduceMax along axis 0 of float32 shape [0, 2] gives whatever was there; the right value is -inf."
    versions: ["3.3.1"]
    depends_on_processor: true
    op: [ReduceMax, ReduceMin]
    case: [nothing_to_reduce, no_integers_to_reduce]

  - reason: The gradient of prod divides the product by each element.
    example: "The gradient of ReduceProd at [0, 2] is [NaN, 0]; the right value is [2, 0]."
    versions: ["3.3.1"]
    op: ReduceProd
    case: zeros
    dtype: [float32, float64]
    direction: backward

  - reason: topk does not put the lower index first among equals, as ONNX does.
    example: "The top 3 of five ones have the indices [2, 4, 3]; the right value is [0, 1, 2]."
    versions: ["3.3.1"]
    op: TopK
    case: ties

  - reason: argmax, from which Hardmax is made, does not put the lowest finite number above -inf.
    example: "Hardmax of float32 [-inf, -3.4028235e38, -inf] gives [1, 0, 0]; the right value is [0, 1, 0]."
    versions: ["3.3.1"]
    op: Hardmax
    case: infinities
    dtype: [float32, float64]
    direction: forward
