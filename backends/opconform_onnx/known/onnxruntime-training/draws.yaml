known:
  - reason: >-
      Bernoulli gives 1 with a probability of 1 - p. The runtime expands ONNX's function body, which compares the
      wrong way round.
    example: "Probabilities of 1 give only zeros; the right values are ones."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    op: Bernoulli
    symptom: wrong
    max_error: 1
    witness: {op: Bernoulli, opset: 21, dtypes: [float32], inputs: {input: {shape: [64], values: [1]}}}

  - reason: Multinomial refuses a batch of no rows.
    example: "An input of shape [0, 3] is an error; the right result has shape [0, 1]."
    kind: fault
    versions: ["1.19.2"]
    op: Multinomial
    case: no_rows
    symptom: rejected
    witness: {op: Multinomial, opset: 21, dtypes: [float32], inputs: {input: {shape: [0, 3], values: []}}}
