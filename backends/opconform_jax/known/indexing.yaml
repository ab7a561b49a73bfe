format: 1
known:
  - reason: take from an empty axis returns its input, whatever the shape of the indices.
    example: 'float32 Gather, on data of shape [0], indices of shape [1, 0], fails: output: shape is [0], expected
      [1, 0].'
    kind: fault
    versions: ["0.10.2"]
    checks:
      - {op: Gather, case: empty, dtype: [float32, int64], direction: forward, symptom: shape}
      - {op: GridSample, case: empty_batch, dtype: float32, symptom: rejected}
      - {op: Gather, case: empty, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: Gather
      dtypes: [float32]
      inputs:
        data: {values: []}
        indices: {shape: [1, 0], values: []}
      backward: false
