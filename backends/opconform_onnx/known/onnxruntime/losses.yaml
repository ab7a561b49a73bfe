known:
  - reason: The losses run as ONNX's function bodies, whose GatherElements counts a negative label from the end.
    example: "Label -1 on [[-1, -2]] gives a loss of 2; a label outside [0, C) is invalid."
    kind: undecided
    versions: ["1.32.0"]
    op: [NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss]
    case: label_out_of_range
    params: {label: -1}
    symptom: accepted
    witness:
      op: NegativeLogLikelihoodLoss
      dtypes: [float32]
      inputs: {input: {shape: [1, 2], values: [-1, -2]}, target: {values: [-1]}}
      raises: true

  - reason: SoftmaxCrossEntropyLoss runs as ONNX's function body, whose Reshape to [0, 0, -1] fails on an empty batch.
    example: "Scores of shape [0, 3] with reduction sum raise; the right value is 0."
    kind: fault
    versions: ["1.32.0"]
    op: SoftmaxCrossEntropyLoss
    case: empty_batch
    symptom: rejected
    witness:
      op: SoftmaxCrossEntropyLoss
      dtypes: [float32]
      inputs: {scores: {shape: [0, 1], values: []}, labels: {values: []}}
      backward: false
