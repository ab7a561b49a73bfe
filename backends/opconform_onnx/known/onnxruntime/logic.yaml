known:
  - reason: Where turns a negative zero that it takes from X into a positive one.
    example: "Where(true, -0.0, 1) gives 0.0; the right value is -0.0."
    kind: fault
    versions: ["1.32.0"]
    op: Where
    case: negative_zero
    dtype: [float16, float32, float64]
    direction: forward
    symptom: imprecise
    max_error: 0
    witness:
      op: Where
      dtypes: [float32]
      inputs: {condition: {values: [1]}, X: {values: [-0.0]}, Y: {values: [1]}}
      backward: false
    gives: 0
