known:
  - reason: It adds the row's maximum back before it subtracts the label's score, which costs digits far from zero.
    kind: fault
    versions: ["*"]
    backend: liger
    op: SoftmaxCrossEntropyLoss
    case: [needs_a_shift, very_low_loss]
    dtype: float32
    direction: forward
    symptom: imprecise
