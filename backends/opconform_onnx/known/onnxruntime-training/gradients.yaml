# Faults of the gradient builder and of the kernels that it uses.
known:
  - reason: ConvGrad does not work out the padding that SAME_UPPER and SAME_LOWER ask for.
    example: "X [1, 2], W [1, 10, 100], SAME_UPPER and upstream [1, 0] give grad(X) [1, 10]; the right value is [10, 100]."
    versions: ["1.19.2"]
    direction: backward
    params: {auto_pad: [SAME_UPPER, SAME_LOWER]}
    checks:
      - {op: Conv, case: auto_pad}
      - {op: Pad+Conv, case: pad_conv_auto_pad}

  - reason: With groups and one or three spatial axes, ConvGrad writes zeros past the end of grad(X).
    example: "X of shape [1, 2, 1, 1, 1] with group 2: three elements of grad(X) are written; it has two."
    versions: ["1.19.2"]
    op: Conv
    case: attributes_by_rank
    direction: backward

  - reason: The gradients of Conv and ReduceMean divide an integer by a size that can be zero.
    example: "Conv of X with shape [0, 1, 2] dies with SIGFPE; the right grad(W) is zeros."
    versions: ["1.19.2"]
    status: crash
    depends_on_processor: true   # x86 traps, and Arm does not
    direction: backward
    checks:
      - {op: Conv, case: edges, params: {x: [[0, 2, 4, 4]]}}
      - {op: ReduceMean, case: empty_result}

  - reason: Creating a session with a float16 AveragePoolGrad or MaxPoolGrad kills the process.
    example: "float16 MaxPool of [[1, 2], [3, 4]] dies with SIGSEGV; the right gradient is [[0, 0], [0, 1]]."
    versions: ["1.19.2"]
    status: crash
    dtype: float16
    direction: backward
    op: [AveragePool, MaxPool]

  - reason: The gradient of Split leaves out the parts that get no gradient, where it should put zeros.
    example: "Splitting [1, 2] in two, with upstream [5] for the first part alone, gives [5]; the right value is [5, 0]."
    versions: ["1.19.2"]
    op: LSTMCell
    case: [LSTMCell, small_gradients]
    params: {output: c_next}
    direction: backward

  - reason: The gradient of MatMul treats a vector as a matrix, and makes a graph whose shapes do not fit.
    example: "MatMul of two vectors of length 2 is an error; each one's gradient is the other times the upstream."
    versions: ["1.19.2"]
    op: MatMul
    dtype: float32
    direction: backward
    checks:
      - {case: ranks, params: {a: [[33], [17], [2, 5, 17]], b: [[33], [2, 17, 5], [17]]}}
      - {case: empty, params: {b: [[0]]}}
      - {case: constant_operand, params: {b: [[33]]}}

  - reason: Gradients reshape without allowzero, so a size of 0 is read as "keep this axis".
    example: "The gradient of a Reshape from [0, 2] to [2, 0] is an error; it should be empty."
    versions: ["1.19.2"]
    case: empty
    dtype: float32
    direction: backward
    checks:
      - {op: Attention}
      - {op: MatMul, params: {b: [[4, 3], [0, 3], [4, 0]]}}

  - reason: The gradient of ReduceMean keeps 1/n in float32.
    example: "The float64 mean of three elements has the gradient 0.3333333432674408; the right value is 1/3."
    versions: ["1.19.2"]
    op: ReduceMean
    dtype: float64
    direction: backward
    checks:
      - {case: along_axes, params: {axes: [[0], [1]]}}
      - {case: no_axes, params: {noop: 0}}
      - {case: axes_attribute, params: {axes: [[0, -1], null]}}
      - {case: [several_axes, long, large_mean, equal_terms, magnitudes]}

  - reason: The gradient of ScatterND ignores `reduction`.
    example: "The max of data [2] and update [1] gives grad(data) [0] and grad(updates) [1]; the right values are [1] and [0]."
    versions: ["1.19.2"]
    dtype: float32
    direction: backward
    checks:
      - {op: ScatterND, case: [reductions, tuple_lengths, long_sum, zero_factors, infinities]}
      - {case: messages_along_edges}

  - reason: The gradients of ScatterND and ScatterElements scatter float32 zeros, whatever the data's type.
    example: "The builder rejects a float64 ScatterND of one element; its gradients are [0] and [1]."
    versions: ["1.19.2"]
    dtype: float64
    direction: backward
    checks:
      - {op: [ScatterND, ScatterElements]}
      - {op: TensorScatter, case: prefill}
      - {case: messages_along_edges}

  - reason: SliceGrad fails on a negative step, unless the slice is empty.
    example: "The gradient of reversing [1, 2, 3] raises narrowing_error; the right value is the upstream reversed."
    versions: ["1.19.2"]
    op: Slice
    direction: backward
    checks:
      - {case: [steps_and_axes, every_axis_reversed]}
      - {case: clamping, params: {end: [min, -100, 0, max], step: [-1, -2, -max]}}

  - reason: The gradient of SoftmaxCrossEntropyLoss ignores what comes back through log_prob.
    example: "Scores [[0, 0]] with upstream [[1, 0]] for log_prob and 0 for the loss give zeros; the right value is [[0.5, -0.5]]."
    versions: ["1.19.2"]
    op: SoftmaxCrossEntropyLoss
    case: log_probabilities
    direction: backward

  - reason: The gradient of Where is not summed back over broadcast axes, and a scalar's has rank 1.
    example: "With a result of shape [2, 2] and Y of shape [1], grad(Y) has shape [2, 2]; the right shape is [1]."
    versions: ["1.19.2"]
    op: Where
    direction: backward
    checks:
      - {case: [broadcast_three_ways, long_broadcast]}
      - {case: broadcasts, params: {x: [[], [5, 17], [17], [3]]}}
