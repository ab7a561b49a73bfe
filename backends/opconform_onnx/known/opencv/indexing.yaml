format: 1
known:
  - reason: GatherND and ScatterND do not count a negative index from the end, and reach outside the tensor.
    example: float32 GatherND, on data = [1], indices = [-1] of shape [1, 1], gives 3.081e-41 in output; the right
      value is 1.
    kind: fault
    ordinary: true
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: GatherND, case: [batches, narrow_indices, tuple_lengths], dtype: [float16, float32, float64, int32,
         int64], direction: forward, symptom: [crash, non-finite, wrong], max_error: .inf}
      - {op: ScatterND, case: [reductions, replacing, tuple_lengths], dtype: [float16, float32, float64], direction:
         backward, symptom: [crash, non-finite, wrong], max_error: .inf}
      - {op: GatherND, case: [batches, tuple_lengths], dtype: [float16, float32], direction: forward, symptom:
         [crash, non-finite, wrong], max_error: .inf}
      - {op: ScatterND, case: [reductions, replacing], dtype: [float16, float32, float64], direction: backward,
         symptom: [crash, non-finite, wrong], max_error: .inf}
    witness:
      op: GatherND
      opset: 29
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        indices: {shape: [1, 1], dtype: int32, values: [-1]}
      backward: false

  - reason: GatherElements refuses indices that are smaller than the data along another axis.
    example: float32 GatherElements, on data = [1, 1, 1, 1] of shape [2, 2], indices = [0] of shape [1, 1], raises an
      error.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: GatherElements, case: [empty, indices_smaller_than_data], dtype: [float32, int64], symptom: rejected}
      - {op: ScatterElements, case: updates_smaller_than_data, dtype: float32, direction: backward, symptom:
         rejected}
    witness: {op: GatherElements, inputs: {data: {shape: [2, 2], values: [1]}, indices: {shape: [1, 1], values:
       [0]}}, dtypes: [float32], backward: false}

  - reason: A scatter with the reduction mean cannot be loaded.
    example: float32 ScatterND with reduction mean, on data = [1] of shape [1, 1], indices = [0] of shape [1, 1],
      updates = [1] of shape [1, 1], raises an error.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: [ScatterElements, ScatterND], case: mean, dtype: [float16, float32, float64, int32, int64], symptom:
         rejected}
    witness:
      op: ScatterND
      attrs: {reduction: mean}
      opset: 29
      dtypes: [float32]
      inputs:
        data: {shape: [1, 1], values: [1.0]}
        indices: {shape: [1, 1], dtype: int32, values: [0]}
        updates: {shape: [1, 1], values: [1.0]}
      backward: false

  - reason: GatherND and Unique refuse a scalar as result or as input.
    example: float32 GatherND, on data = [1, 1, 1, 1] of shape [2, 2, 1], indices = [1, 1, 0], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: GatherND, case: tuple_lengths, dtype: [float32, int64], symptom: rejected}
      - {op: ScatterND, case: tuple_lengths, dtype: float32, direction: backward, symptom: rejected}
      - {op: Unique, case: degenerate, dtype: [float32, int64], direction: forward, symptom: rejected}
    witness:
      op: GatherND
      dtypes: [float32]
      inputs:
        data: {shape: [2, 2, 1], values: [1.0]}
        indices: {values: [1, 1, 0]}
      backward: false

  - reason: NonMaxSuppression selects a box where none is wanted.
    example: A max_output_boxes_per_class of 0 gives one box.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: NonMaxSuppression, case: none_wanted, direction: forward, dtype: float32, symptom: shape}
    witness: {op: NonMaxSuppression, inputs: [{values: [[[0, 0, 1, 1]]]}, {values: [[[1]]]}, {values: [0]}]}

  - reason: NonMaxSuppression drops boxes whose scores are negative, and refuses a negative threshold.
    example: One box with a score of -1 and no threshold is not selected.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: NonMaxSuppression, case: boxes, direction: forward, dtype: float32, symptom: shape}
      - {op: NonMaxSuppression, case: low_scores_are_dropped, direction: forward, dtype: float32, symptom: rejected}
    witness: {op: NonMaxSuppression, inputs: [{values: [[[0, 0, 1, 1], [2, 2, 3, 3]]]}, {values: [[[1, -1]]]}, {values: [2]}, {values: [0.5]}]}
