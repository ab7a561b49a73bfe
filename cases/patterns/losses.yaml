dtypes: [float16, float32]
cases:
  - name: cross_entropy_in_two_steps
    matrix: {reduction: [none, mean]}
    inputs:
      scores: [9, 5]
      labels: {shape: [9], dtype: int64, randint: [0, 5]}
      weights: {shape: [5], uniform: [0.25, 4], const: true}
    graph:
      - op: SoftmaxCrossEntropyLoss
        in: [scores, labels, weights]
        out: loss
        attrs: {reduction: $reduction, ignore_index: 1}
    equivalent:
      - {op: LogSoftmax, in: [scores], out: log_prob, attrs: {axis: 1}}
      - op: NegativeLogLikelihoodLoss
        in: [log_prob, labels, weights]
        out: loss
        attrs: {reduction: $reduction, ignore_index: 1}

  - name: log_softmax_over_another_axis
    note: This is no cross entropy, and must not be fused into one.
    inputs: {scores: [4, 5, 5], labels: {shape: [4, 5], dtype: int64, randint: [0, 5]}}
    graph:
      - {op: LogSoftmax, in: [scores], out: log_prob, attrs: {axis: 2}}
      - {op: NegativeLogLikelihoodLoss, in: [log_prob, labels], out: loss}
