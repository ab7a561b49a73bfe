format: 1
known:
  - reason: The gradient of a multiplying scatter divides the stored product by each factor, so it loses what underflows.
    example: "float16 data 0.0001 with the update 0.0001 gives the data a gradient of 0; the right value is 0.0001."
    kind: undecided
    versions: ["2.13.0"]
    op: [ScatterElements, ScatterND]
    params: {reduction: mul}
    dtype: float16
    direction: backward
    symptom: [wrong, imprecise]
    max_error: 0.05
    witness:
      op: ScatterElements
      attrs: {reduction: mul}
      dtypes: [float16]
      inputs: {data: {values: [0.0001]}, indices: {values: [0]}, updates: {values: [0.0001]}}
      backward: {upstream: {values: [1]}}
    gives: 0
