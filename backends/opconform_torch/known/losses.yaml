known:
  - reason: nll_loss sums in float16 before it divides, so a mean that fits can overflow.
    example: "The mean of two float16 losses of 40000 is inf; the right value is 40000."
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    op: [NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss]
    case: sum_past_float16
    direction: forward
    symptom: non-finite
    witness:
      op: NegativeLogLikelihoodLoss
      dtypes: [float16]
      inputs: {input: {shape: [2, 1], values: [-40000, -40000]}, target: {values: [0, 0]}}
      backward: false
    gives: .inf
