format: 1
known:
  - reason: GlobalLpPool divides the sum of powers by the count, and takes no absolute value for an odd p.
    example: float32 GlobalLpPool, on X = [1, 1] of shape [1, 1, 2], gives 1 in Y; the right value is 1.414214.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    checks:
      - {op: GlobalLpPool, dtype: [float16, float32, float64], symptom: wrong, max_error: 390.0}
      - {op: GlobalLpPool, case: [extreme_magnitudes, powers], dtype: [float16, float32, float64],
         direction: forward, symptom: [non-finite, wrong], max_error: 1.2}
    witness:
      op: GlobalLpPool
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 2], values: [1.0]}
      backward: false
    gives: 1.0

  - reason: Maxima start from the lowest finite number, and minima from the highest, which then beats an infinity.
    example: float32 MaxPool with kernel_shape [1], on X = [-inf] of shape [1, 1, 1], gives -3.40282347e+38 in Y; the
      right value is -inf.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: MaxPool, case: [maxpool_neginf, negative_infinity], dtype: [float32, float64], direction: forward,
         symptom: [non-finite, wrong], max_error: 0.94}
      - {op: ReduceMax, case: [all_infinite, nothing_to_reduce], dtype: [float32, float64], direction: forward,
         symptom: non-finite}
      - {op: ReduceMin, case: [all_infinite, nothing_to_reduce], dtype: [float32, float64], direction: forward,
         symptom: non-finite}
      - {op: GlobalMaxPool, case: negative_infinity, dtype: float32, direction: forward, symptom: non-finite}
    witness:
      op: MaxPool
      attrs: {kernel_shape: [1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [-.inf]}
      backward: false
    gives: -3.4028e+38
