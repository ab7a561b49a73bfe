known:
  - reason: It adds the row's maximum back before it subtracts the label's score, which costs digits near 1,000.
    kind: fault
    versions: ["*"]
    backend: liger
    op: SoftmaxCrossEntropyLoss
    case: needs_a_shift
    dtype: float32
    direction: forward
    symptom: imprecise
