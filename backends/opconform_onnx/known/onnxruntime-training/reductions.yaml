format: 1
known:
  - reason: With `noop_with_empty_axes` and no axes, the reductions reduce everything, raise, or copy their input
      without its square, logarithm or absolute value.
    example: float32 ReduceSumSquare with noop_with_empty_axes 1, on data = [-2], axes of shape [0], gives -2 in
      reduced; the right value is 4.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: [ReduceL1, ReduceLogSum, ReduceMax, ReduceMin, ReduceProd, ReduceSumSquare],
         case: [booleans_without_axes, integers_without_axes, no_axes], direction: forward, symptom: rejected}
      - {op: [ReduceL2, ReduceLogSumExp, ReduceSum], case: [integers_without_axes, no_axes], symptom: rejected}
      - {file: patterns/reductions.yaml, case: no_axes_after_transpose, dtype: float32, symptom: rejected}
      - {op: ReduceL1, case: no_axes, dtype: [float16, float64], direction: forward, symptom: shape}
      - {op: ReduceLogSum, case: no_axes, dtype: [float16, float64], direction: forward, symptom: shape}
      - {op: ReduceSumSquare, case: no_axes, dtype: float16, direction: forward, symptom: shape}
      - {op: ReduceL2, case: empty_axes, dtype: float32, symptom: wrong, max_error: 3.0, max_share: 0.85}
      - {op: ReduceL1, case: empty_axes, dtype: float32, direction: forward, symptom: wrong, max_error: 3.0,
         max_share: 0.85}
      - {op: ReduceLogSum, case: empty_axes, dtype: float32, direction: forward, symptom: wrong, max_error: 4.2}
      - {op: ReduceSumSquare, case: empty_axes, dtype: float32, direction: forward, symptom: wrong,
         max_error: 3.3}
    witness: {op: ReduceSumSquare, opset: 18, attrs: {noop_with_empty_axes: 1}, inputs: {data: {values: [-2]}, axes:
       {shape: [0], values: []}}, dtypes: [float32], backward: false}
    gives: -2.0

  - reason: The gradients of ReduceL2 and ReduceLogSumExp make an invalid Unsqueeze without `keepdims`, if the axes are
      absent or an attribute.
    example: float32 ReduceL2 with keepdims 0, on data = [1], raises an error in its backward pass.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: [ReduceL2, ReduceLogSumExp], case: no_axes, dtype: [float16, float32, float64], direction: backward,
         symptom: rejected}
      - {op: [ReduceL2, ReduceLogSumExp], case: axes_attribute, dtype: [float32, float64], direction: backward,
         symptom: rejected}
    witness:
      op: ReduceL2
      attrs: {keepdims: 0}
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
      backward:
        upstream: {values: [1.0]}

  - reason: The gradient of a node that reads one value twice defines that value's gradient twice.
    example: float32 Mul, on B = [1], raises an error in its backward pass.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {file: patterns/logic.yaml, case: both_branches_alike, dtype: float32, direction: backward,
         symptom: rejected}
      - {op: ReduceL2, case: length_is_the_root_of_squares, dtype: [float16, float32], direction: backward,
         symptom: rejected}
    witness:
      dtypes: [float32]
      inputs:
        B: {values: [1.0]}
      graph:
        - {op: Mul, in: [B, B], out: [C]}
      backward:
        upstream: {values: [1.0]}

  - reason: ReduceMin of no integers gives 0, not the highest integer.
    example: int64 ReduceMin, on data of shape [0], gives 0 in reduced; the right value is 9223372036854775807.
    kind: fault
    versions: ["1.19.2"]
    op: ReduceMin
    case: no_integers_to_reduce
    dtype: [int32, uint8]
    direction: forward
    symptom: wrong
    max_error: 1.5
    witness:
      op: ReduceMin
      dtypes: [int64]
      inputs:
        data: {values: []}
    gives: 0.0

  - reason: TopK and SoftmaxCrossEntropyLoss divide an integer by the size of an empty batch.
    example: float32 TopK, on X of shape [0, 1], K = [1], kills the process.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: TopK, case: empty_batch, dtype: float32, symptom: crash}
      - {op: SoftmaxCrossEntropyLoss, case: empty_batch, dtype: float32, symptom: crash}
    witness:
      op: TopK
      dtypes: [float32]
      inputs:
        X: {shape: [0, 1], values: []}
        K: {values: [1]}
      outputs: [Indices]

  - reason: ReduceMax and ReduceMin refuse an empty axis, where the specification gives the lowest or highest value.
    example: float32 ReduceMax, on data of shape [0], raises an error.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: ReduceMax, case: [no_integers_to_reduce, nothing_to_reduce], dtype: [bool, float32, int32, uint8],
         direction: forward, symptom: rejected}
      - {op: ReduceMin, case: no_integers_to_reduce, dtype: bool, direction: forward, symptom: rejected}
    witness:
      op: ReduceMax
      dtypes: [float32]
      inputs:
        data: {values: []}
      backward: false
