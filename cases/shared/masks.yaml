# Extreme values with structure. A running maximum that starts at a finite number, or that meets a whole tile of
# -inf, goes wrong here and nowhere else.
dtypes: [float32, bfloat16]
cases:
  - name: rows
    op: $op
    matrix:
      op: [Softmax, LogSoftmax]
      masked: &parts
        - {value: -inf, to: [260]}
        - {value: -inf, from: [9]}
        - {value: -inf, from: [64], to: [256]}
    inputs: [{shape: [3, 300], fill: $masked}]

  - name: long_prefix
    op: $op
    matrix: {op: [Softmax, LogSoftmax]}
    inputs: [{shape: [2, 4200], fill: {value: -inf, to: [4100]}}]

  - name: reductions
    op: $op
    dtypes: [float32]
    matrix: {op: [ReduceLogSumExp, ReduceMax], masked: *parts}
    inputs: [{shape: [3, 300], fill: $masked}, {values: [-1]}]

  - name: along_an_axis
    op: $op
    dtypes: [float32]
    attrs: {axis: -1}
    matrix: {op: [ArgMax, Hardmax, LogCumSumExp], masked: *parts}
    inputs: [{shape: [3, 300], fill: $masked}]
    backward: false

  - name: top
    op: TopK
    dtypes: [float32]
    matrix: {masked: *parts}
    inputs: [{shape: [3, 300], fill: $masked}, {values: [3]}]

  - name: loss
    op: SoftmaxCrossEntropyLoss
    attrs: {reduction: none}
    matrix:
      - {from: 0, to: 260, label: 280}
      - {from: 9, to: 300, label: 4}
      - {from: 0, to: 4100, label: 4150}
    inputs: [{shape: [3, $to + 60], fill: {value: -inf, from: [$from], to: [$to]}}, {shape: [3], values: [$label]}]

  - name: very_low
    note: Every value is below -50,000.
    op: $op
    dtypes: [float32]
    attrs: {axis: -1}
    matrix: {op: [Softmax, LogSoftmax, ArgMax, Hardmax, LogCumSumExp]}
    inputs: [&low {shape: [3, 70], normal: [-60000, 3]}]

  - name: very_low_reductions
    op: $op
    dtypes: [float32]
    matrix: {op: [ReduceLogSumExp, ReduceMax]}
    inputs: [*low, {values: [-1]}]

  - name: very_low_pool
    op: MaxPool
    dtypes: [float32]
    attrs: {kernel_shape: [3], pads: [1, 1]}
    inputs: [&low_image {shape: [2, 2, 17], normal: [-60000, 3000]}]

  - name: very_low_global_pool
    op: GlobalMaxPool
    dtypes: [float32]
    inputs: [*low_image]

  - name: very_low_loss
    op: SoftmaxCrossEntropyLoss
    dtypes: [float32]
    inputs: [*low, {values: [0, 33, 69]}]

  - name: very_low_scores
    note: Every score is -65,536, so each query gets the mean of V.
    weak: In float32, a log-sum-exp of that size has only two digits behind the point.
    op: Attention
    inputs: [{shape: [1, 1, 2, 16], values: [128]}, {shape: [1, 1, 5, 16], values: [-128]}, [1, 1, 5, 16]]
    backward: false

  - name: masked_keys
    note: Left padding, right padding, a masked tile in the middle, and a masked block of queries and keys.
    op: Attention
    matrix:
      masked:
        - {value: -inf, to: [130]}
        - {value: -inf, from: [5]}
        - {value: -inf, from: [64], to: [128]}
        - {value: -inf, to: [4, 128]}
    inputs: &attending
      Q: [1, 1, 6, 16]
      K: [1, 1, 150, 16]
      V: [1, 1, 150, 16]
      attn_mask: {shape: [6, 150], values: [0], fill: $masked}
    backward: {wrt: [Q, K, V]}

  - name: masked_queries
    note: Whole rows of the mask are false, and get zeros.
    op: Attention
    inputs:
      <<: *attending
      attn_mask: {shape: [6, 150], dtype: bool, values: [1], fill: [{value: 0, to: [2, 150]}, {value: 0, to: [128]}]}
