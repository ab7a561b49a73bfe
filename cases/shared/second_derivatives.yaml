# A gradient penalty differentiates a gradient. Frameworks have formulas of their own for that, which no
# first-order check reaches.
dtypes: [bfloat16, float32, float64]
backward: {order: 2}
cases:
  - name: activations
    op: $op
    matrix:
      op: [Celu, Elu, Erf, Exp, Gelu, HardSwish, LeakyRelu, LogSoftmax, Mish, Relu, Selu, Sigmoid, Softmax, Softplus, Softsign, Swish, Tanh]
    inputs: [{shape: [3, 33], normal: [0, 2]}]

  - name: at_a_kink
    op: $op
    dtypes: [float32]
    matrix: {op: [Elu, HardSwish, LeakyRelu, Relu]}
    inputs: [{shape: [33], special: [0, 3, -3]}]

  - name: tanh_form
    op: Gelu
    attrs: {approximate: tanh}
    inputs: [{shape: [3, 33], normal: [0, 2]}]

  - name: of_two
    op: $op
    matrix: {op: [Mul, SwiGLU, GeGLU]}
    inputs: [[3, 33], [3, 33]]

  - {name: slopes, op: PRelu, inputs: [[3, 33], [33]]}
  - {name: layer, op: LayerNormalization, inputs: [[5, 33], [33], [33]]}
  - {name: root_mean_square, op: RMSNormalization, inputs: [[5, 33], [33]]}
  - {name: groups, weak: "In bfloat16, the scale's few derivatives are sums that largely cancel.",
     op: GroupNormalization, attrs: {num_groups: 2}, inputs: [[2, 4, 9], [4], [4]]}
  - {name: instances, op: InstanceNormalization, inputs: [[2, 4, 17], [4], [4]]}
  - {name: length, op: LpNormalization, inputs: [[5, 33]]}

  - name: batch
    weak: In bfloat16, the scale's few derivatives are sums that largely cancel.
    op: BatchNormalization
    matrix: {training: [0, 1]}
    attrs: {training_mode: $training}
    inputs: [[3, 4, 9], [4], [4], [4], [4]]

  - {name: matrices, op: MatMul, inputs: [[2, 5, 17], [17, 6]]}
  - {name: affine, op: Gemm, attrs: {transB: 1, alpha: 0.5}, inputs: [[5, 17], [6, 17], [6]]}
  - {name: batched, op: Einsum, attrs: {equation: "bij,bkj->bik"}, inputs: [[2, 5, 9], [2, 4, 9]]}
  - {name: windows, op: Conv, attrs: {strides: [2, 1], pads: [1, 1, 1, 1]}, inputs: [[2, 3, 7, 6], [4, 3, 3, 3], [4]]}
  - {name: spread, op: ConvTranspose, attrs: {strides: [2]}, inputs: [[2, 3, 7], [3, 4, 3]]}

  - name: losses
    weak: In bfloat16, the derivative for a mean's upstream gradient is one sum that largely cancels.
    op: $op
    matrix: {op: [SoftmaxCrossEntropyLoss, NegativeLogLikelihoodLoss], reduction: [mean, none]}
    attrs: {reduction: $reduction, ignore_index: 2}
    inputs: [[9, 7], {shape: [9], values: [0, 6, 2, 3, 3, 1]}]

  - name: penalty_of_a_small_network
    dtypes: [float16, float32, float64]  # in bfloat16 the roundings of so many steps would hide a tenth
    inputs: {x: [5, 9], w: {shape: [9, 17], normal: [0, 0.3]}, v: [17, 1]}
    graph:
      - {op: MatMul, in: [x, w], out: [h]}
      - {op: Tanh, in: [h], out: [t]}
      - {op: MatMul, in: [t, v], out: [y]}
