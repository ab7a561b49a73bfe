# Operators that work along an axis, at the sizes where kernels take another path: whole tiles, one more and one
# fewer, an odd count of rows in the thousands, and over 65,536 along each axis.
cases:
  - name: softmax
    op: $op
    dtypes: [float32, bfloat16]
    matrix:
      op: [Softmax, LogSoftmax]
      shape: [[32, 32], [3, 1, 63], [65, 64], [4, 127], [128, 128], [31, 129], [2051, 6], [1, 65537]]
    inputs: [$shape]

  - name: softmax_rows
    op: $op
    matrix: {op: [Softmax, LogSoftmax]}
    inputs: [[65537, 2]]

  - name: other_rows
    op: $op
    matrix:
      op: [Hardmax, LpNormalization, ArgMax, ArgMin]
      shape: &shapes [[32, 64], [63, 1, 128], [129, 33], [2051, 6], [65537, 2], [1, 65537]]
    attrs: {axis: -1}
    inputs: [$shape]

  - name: running_log_sum
    op: LogCumSumExp
    attrs: {axis: -1}
    matrix: {shape: [[32, 64], [5, 129], [65537, 2]]}
    inputs: [$shape]

  - name: layer_norm
    op: LayerNormalization
    dtypes: [float32, bfloat16]
    matrix: &norms
      - {rows: 32, n: 32}
      - {rows: 33, n: 63}
      - {rows: 64, n: 64}
      - {rows: 127, n: 65}
      - {rows: 128, n: 128}
      - {rows: 3, n: 129}
      - {rows: 2051, n: 6}
      - {rows: 1, n: 65537}
    inputs: [[$rows, 1, $n], [$n], [$n]]

  - name: rms_norm
    op: RMSNormalization
    dtypes: [float32, bfloat16]
    matrix: *norms
    inputs: [[$rows, 1, $n], [$n]]

  - {name: layer_norm_rows, op: LayerNormalization, inputs: [[65537, 3], [3], [3]]}
  - {name: rms_norm_rows, op: RMSNormalization, inputs: [[65537, 2], [2]]}

  - name: loss
    op: $op
    matrix:
      - {op: SoftmaxCrossEntropyLoss, rows: 32, n: 64}
      - {op: SoftmaxCrossEntropyLoss, rows: 128, n: 127}
      - {op: SoftmaxCrossEntropyLoss, rows: 65, n: 128}
      - {op: SoftmaxCrossEntropyLoss, rows: 2051, n: 5}
      - {op: SoftmaxCrossEntropyLoss, rows: 65537, n: 2}
      - {op: SoftmaxCrossEntropyLoss, rows: 2, n: 65537}
      - {op: NegativeLogLikelihoodLoss, rows: 128, n: 64}
      - {op: NegativeLogLikelihoodLoss, rows: 2051, n: 5}
      - {op: NegativeLogLikelihoodLoss, rows: 65537, n: 2}
      - {op: NegativeLogLikelihoodLoss, rows: 2, n: 65537}
    inputs: [[$rows, $n], {shape: [$rows], randint: [0, $n]}]

  - name: last_class
    note: The label lies in the last, partial tile of a large vocabulary.
    op: SoftmaxCrossEntropyLoss
    dtypes: [float32, bfloat16]
    attrs: {reduction: none}
    inputs: [[2, 65537], {values: [65536, 32768]}]

  - name: reduce
    op: $op
    matrix:
      op: [ReduceL1, ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceSum, ReduceSumSquare]
      shape: *shapes
    inputs: [$shape, {values: [-1]}]

  - name: reduce_columns
    op: $op
    matrix:
      op: [ReduceL2, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceSum]
      shape: [[128, 32], [2051, 6], [2, 65537]]
    inputs: [$shape, {values: [0]}]

  - name: extreme_at_the_end
    note: Among 65,537 drawn values, the last is hardly ever the largest.
    op: $op
    matrix: {op: [ArgMax, ArgMin, ReduceMax, ReduceMin, ReduceLogSumExp, ReduceSum]}
    inputs: [{shape: [65538], fill: [{value: 900, from: [-2], to: [-1]}, {value: -700, from: [-1]}]}]

  - name: product
    op: $op
    matrix:
      - {op: ReduceProd, axis: [-1], shape: [64, 128]}
      - {op: ReduceProd, axis: [-1], shape: [65537, 2]}
      - {op: ReduceProd, axis: [-1], shape: [1, 65537]}
      - {op: CumProd, axis: -1, shape: [64, 128]}
      - {op: CumProd, axis: -1, shape: [65537, 2]}
      - {op: CumProd, axis: -1, shape: [1, 65537]}
    inputs: [{shape: $shape, uniform: [0.9999, 1.0001]}, {values: $axis}]

  - name: running_sum
    op: CumSum
    matrix: {shape: *shapes}
    inputs: [$shape, {values: -1}]

  - name: top
    op: TopK
    matrix: {shape: *shapes}
    inputs: [$shape, {values: [2]}]

  - name: by_channel
    op: $op
    matrix:
      op: [GlobalAveragePool, GlobalLpPool, GlobalMaxPool, BiasAddGrad]
      shape: &images [[32, 2, 64], [1, 128, 33], [2051, 1, 3], [65537, 1, 2], [1, 65537, 2], [1, 1, 65537]]
    inputs: [$shape]

  - name: bias
    op: BiasAdd
    matrix: &channels
      - {n: 32, c: 2, size: 64}
      - {n: 1, c: 128, size: 33}
      - {n: 2051, c: 2, size: 3}
      - {n: 65537, c: 1, size: 3}
      - {n: 1, c: 65537, size: 3}
      - {n: 1, c: 1, size: 65537}
    inputs: [[$n, $c, $size], [$c]]

  - name: instance_norm
    op: InstanceNormalization
    matrix: *channels
    inputs: [[$n, $c, $size], [$c], [$c]]

  - name: group_norm
    op: GroupNormalization
    attrs: {num_groups: 1}
    matrix: *channels
    inputs: [[$n, $c, $size], [$c], [$c]]

  - name: batch_norm
    op: BatchNormalization
    matrix: *channels
    inputs: [[$n, $c, $size], [$c], [$c], [$c], [$c]]

  - name: local_response
    op: LRN
    attrs: {size: 3, alpha: 0.5}
    matrix: {shape: &planes [[2, 32, 8, 8], [65537, 1, 1, 2], [1, 65537, 1, 2], [1, 1, 1, 65537]]}
    inputs: [$shape]

  - name: mean_and_variance
    op: MeanVarianceNormalization
    matrix: {shape: [[2, 32, 8, 8], [65537, 1, 1, 1], [1, 65537, 1, 3], [1, 1, 1, 65537]]}
    inputs: [$shape]

  - name: pool
    op: $op
    attrs: {kernel_shape: [2], strides: [2]}
    matrix: {op: [AveragePool, LpPool, MaxPool], shape: *images}
    inputs: [$shape]
