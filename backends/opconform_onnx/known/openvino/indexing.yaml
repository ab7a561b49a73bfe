format: 1
known:
  - reason: Unique along an axis gives wrong counts, or too many.
    example: bool Unique with axis 1, on X of shape [2, 3], gives 2 in counts; the right value is 1.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Unique, case: first_occurrences, dtype: [bool, int8, uint8], direction: forward, symptom: wrong,
         max_error: 1300000000.0}
      - {op: Unique, case: slices, dtype: [float32, int64], direction: forward, symptom: [shape, wrong], max_error:
         3.8}
    witness:
      op: Unique
      attrs: {axis: 1}
      dtypes: [bool]
      inputs:
        X: {shape: [2, 3], values: [0, 1, 0, 1, 0, 1]}
      outputs: [counts]
    gives: 2.0

  - reason: ScatterND with empty index tuples does nothing, where each names the whole tensor.
    example: float32 ScatterND, on data = [1], indices of shape [0], updates = [0], gives 1 in output; the right
      value is 0.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: ScatterND, case: whole_tensor, dtype: float32, direction: forward, symptom: wrong, max_error: 3.8}
    witness:
      op: ScatterND
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        indices: {values: []}
        updates: {values: [0.0]}
      backward: false
    gives: 1.0

  - reason: NonMaxSuppression drops a box whose overlap equals the threshold.
    example: With a threshold of 0, one of two boxes that do not touch is dropped.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: NonMaxSuppression, case: [boxes, overlap_at_the_threshold_is_kept], direction: forward, dtype: float32, symptom: shape}
    witness: {op: NonMaxSuppression, inputs: [{values: [[[0, 0, 1, 1], [2, 2, 3, 3]]]}, {values: [[[1, 2]]]}, {values: [2]}, {values: [0]}]}
