format: 1
known:
  - reason: SoftmaxCrossEntropyLoss adds the row's maximum back before it subtracts the label's score, which costs
      digits where scores are large.
    example: float32 SoftmaxCrossEntropyLoss, on scores = [-1000, -1000] of shape [1, 2], labels = [1], gives 0.6932
      in output; the right value is 0.6931.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: SoftmaxCrossEntropyLoss, case: [needs_a_shift, very_low_loss], dtype: float32, direction: forward,
         symptom: imprecise, max_error: 0.00084}
    witness:
      op: SoftmaxCrossEntropyLoss
      dtypes: [float32]
      inputs:
        scores: {shape: [1, 2], values: [-1000.0]}
        labels: {values: [1]}
      backward: false
    gives: 0.6932
