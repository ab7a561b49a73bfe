format: 1
known:
  - reason: GatherND and ScatterND do not count a negative index from the end.
    example: float32 GatherND with batch_dims 1, on data of shape [2, 4, 4], indices of shape [2, 3, 2], kills the
      process.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    checks:
      - {op: GatherND, case: [batches, invalid_indices, narrow_indices, tuple_lengths], symptom: crash}
      - {op: ScatterND, case: [invalid, reductions, tuple_lengths], symptom: crash}
      - {op: ScatterND, case: replacing, symptom: rejected}
    witness:
      opset: 29
      dtypes: [float32]
      inputs:
        data: {shape: [2, 4, 4], dtype: float32, values: [1]}
        indices: {shape: [2, 3, 2], dtype: int32, values: [-3]}
      graph:
        - {op: GatherND, in: [data, indices], out: [output], attrs: {batch_dims: 1}}
      outputs: [output]
      backward: false

  - reason: Compress is refused unless its condition is constant, since its result's shape must be known.
    example: float32 Compress, on input = [1], condition = [1], raises an error.
    kind: deliberate
    versions: ["0.23.9"]
    op: Compress
    symptom: rejected
    witness:
      op: Compress
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
        condition: {values: [1]}
      backward: false

  - reason: NonMaxSuppression takes its limits as vectors only, though the text calls them scalars.
    example: A scalar max_output_boxes_per_class is rejected.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: NonMaxSuppression, case: low_scores_are_dropped, direction: forward, dtype: float32, symptom: rejected}
    witness: {op: NonMaxSuppression, inputs: [{values: [[[0, 0, 1, 1]]]}, {values: [[[1]]]}, {values: 2}]}

  - reason: NonMaxSuppression selects a box where none is wanted.
    example: A max_output_boxes_per_class of 0 gives one box.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: NonMaxSuppression, case: none_wanted, direction: forward, dtype: float32, symptom: shape}
    witness: {op: NonMaxSuppression, inputs: [{values: [[[0, 0, 1, 1]]]}, {values: [[[1]]]}, {values: [0]}]}
