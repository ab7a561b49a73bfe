format: 1
known:
  - reason: triu, tril and slicing overflow on a diagonal or a step near the ends of int64.
    example: float32 Trilu, on input = [2, 2, 2] of shape [3, 1], k = 9223372036854775807, gives 2 in output; the
      right value is 0.
    kind: fault
    versions: ["0.10.2"]
    checks:
      - {op: Trilu, case: far_diagonals, dtype: float32, symptom: wrong, max_error: 3.0}
      - {op: Trilu, case: far_diagonals, dtype: float32, symptom: rejected}
      - {op: Slice, case: clamping, dtype: float32, direction: forward, symptom: shape}
    witness: {op: Trilu, inputs: {input: {shape: [3, 1], values: [2]}, k: {shape: [], values: [max]}}, dtypes:
       [float32], backward: false}
    gives: 2.0
