known:
  - reason: Dropout in training fails if its optional ratio is left out.
    example: "With training_mode and no ratio it raises TypeError; the right ratio is 0.5."
    kind: fault
    ordinary: true
    versions: ["1.24.0"]
    op: Dropout
    case: training_without_the_mask
    symptom: rejected
    witness: {op: Dropout, dtypes: [float32], inputs: {data: {values: [1]}, training_mode: {values: 1}}, backward: false}

  - reason: Dropout in training returns float32 for bfloat16 data.
    example: "bfloat16 [1] with a ratio of 0.5 gives a float32 result."
    kind: fault
    ordinary: true
    versions: ["1.24.0"]
    op: Dropout
    case: training
    dtype: bfloat16
    symptom: dtype
    witness:
      op: Dropout
      dtypes: [bfloat16]
      inputs: {data: {values: [1]}, ratio: {values: 0.5}, training_mode: {values: 1}}
      backward: false
