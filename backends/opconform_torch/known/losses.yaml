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

  - reason: nll_loss adds up the weights of a mean in 16 bits, so the total that it divides by is several roundings off.
    example: "bfloat16, one weight of 1 and sixteen of 0.0038: the total is 1; the right value is 1.061."
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    op: [NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss]
    params: {reduction: mean, weighted: true}
    dtype: [float16, bfloat16]
    symptom: [wrong, imprecise]
    max_error: 0.064
    witness:
      op: NegativeLogLikelihoodLoss
      dtypes: [bfloat16]
      inputs:
        input: {shape: [17, 2], values: [-1, 0]}
        target: {values: [1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
        weight: {values: [1, 0.0038]}
      backward: false
    gives: 1
