known:
  - reason: >-
      Bernoulli gives 1 with a probability of 1 - p. The runtime expands ONNX's function body, which compares the
      wrong way round.
    example: "Probabilities of 1 give only zeros; the right values are ones."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: Bernoulli
    symptom: wrong
    max_error: 1
    witness: {op: Bernoulli, opset: 21, dtypes: [float32], inputs: {input: {shape: [64], values: [1]}}}
