known:
  - reason: nll_loss sums in float16 before it divides, so a mean that fits can overflow.
    example: "The mean of two float16 losses of 40000 is inf; the right value is 40000."
    versions: ["2.13.0"]
    status: fail
    op: [NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss]
    case: sum_past_float16
    direction: forward
