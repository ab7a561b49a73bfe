format: 1
known:
  - reason: TopK and Hardmax do not prefer the lowest index among equal values.
    example: float32 TopK, on X = [1, 1], K = [2], gives 1 in Indices; the right value is 0.
    kind: fault
    ordinary: true
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: TopK, case: ties, dtype: [float16, float32, int64], symptom: wrong, max_error: 6.7}
      - {op: Hardmax, case: ties, direction: forward, symptom: wrong, max_error: 1.5, max_share: 0.11}
    witness: {op: TopK, dtypes: [float32], inputs: {X: {values: [1, 1]}, K: {values: [2]}}, backward: false}
    gives: [1.0, 0.0]

  - reason: With noop_with_empty_axes, the reductions return their input and skip their own step, such as the square
      or the logarithm.
    example: float32 ReduceL2 with noop_with_empty_axes 1, on data = [-1], gives -1 in reduced; the right value is 1.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: ReduceL2, case: [empty_axes, no_axes], dtype: [bfloat16, float16, float32], symptom: wrong, max_error:
         3.0, max_share: 0.91}
      - {op: [ReduceL1, ReduceLogSum], case: [empty_axes, no_axes], dtype: [bfloat16, float16, float32], direction:
         forward, symptom: wrong, max_error: 4.3}
    witness:
      op: ReduceL2
      attrs: {noop_with_empty_axes: 1}
      dtypes: [float32]
      inputs:
        data: {values: [-1.0]}
      backward: false
    gives: -1.0
