format: 1
known:
  - reason: In float64, SoftmaxCrossEntropyLoss gives a finite loss for scores that hold NaN.
    example: float64 SoftmaxCrossEntropyLoss, on scores = [1, nan] of shape [1, 2], labels = [0], gives
      -46.051701891615394 in output; the right value is nan.
    kind: fault
    versions: ["1.19.2"]
    op: SoftmaxCrossEntropyLoss
    case: nan_beside_the_label
    dtype: float64
    direction: forward
    symptom: non-finite
    witness:
      op: SoftmaxCrossEntropyLoss
      dtypes: [float64]
      inputs:
        scores: {shape: [1, 2], values: [1.0, .nan]}
        labels: {values: [0]}
      backward: false
    gives: -46.052
