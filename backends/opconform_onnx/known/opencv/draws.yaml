format: 1
known:
  - reason: Dropout ignores training_mode, and returns its input.
    example: "In training with a ratio of 0.5, ones stay ones; each right value is 0 or 2."
    kind: fault
    versions: ["5.1.0"]
    op: Dropout
    case: [training, training_without_the_mask, training_on_edge_values]
    symptom: wrong
    max_error: 30
    witness:
      op: Dropout
      dtypes: [float32]
      inputs: {data: {shape: [64], values: [1]}, ratio: {values: 0.5}, training_mode: {values: 1}}
      backward: false
    gives: 1
