# Faults of the gradient builder and of the kernels that it uses.
known:
  - reason: ConvGrad does not work out the padding that SAME_UPPER and SAME_LOWER ask for.
    example: "X [1, 2], W [1, 10, 100], SAME_UPPER and upstream [1, 0] give grad(X) [1, 10]; the right value is [10, 100]."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    params: {auto_pad: [SAME_UPPER, SAME_LOWER]}
    direction: backward
    checks:
      - {op: Conv, case: auto_pad, symptom: [non-finite, wrong], max_error: 33}
      - {op: Pad+Conv, case: pad_conv_auto_pad, symptom: wrong, max_error: 7.4}
    witness:
      op: Conv
      attrs: {auto_pad: SAME_UPPER}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2], values: [1, 2]}, W: {shape: [1, 1, 3], values: [1, 10, 100]}}
      backward: {upstream: {values: [1, 0]}}
    gives: [1, 10]

  - reason: With groups and one or three spatial axes, ConvGrad writes zeros past the end of grad(X).
    example: "X of shape [1, 2, 1, 1, 1] with group 2: three elements of grad(X) are written; it has two."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    op: Conv
    case: attributes_by_rank
    direction: backward
    symptom: memory
    witness:
      op: Conv
      attrs: {group: 2}
      dtypes: [float32]
      inputs: {X: {shape: [1, 4, 1], values: [1]}, W: {shape: [2, 2, 1], values: [1]}}
      backward: {wrt: [X], upstream: {values: [1]}}

  - reason: The gradients of Conv and ReduceMean divide an integer by a size that can be zero.
    example: "Conv of X with shape [0, 1, 2] dies with SIGFPE; the right grad(W) is zeros."
    kind: fault
    versions: ["1.19.2"]
    depends_on_processor: true   # x86 traps, and Arm does not
    checks:
      - {direction: backward, symptom: crash, op: Conv, case: edges, params: {x: [[0, 2, 4, 4]]}}
      - {direction: backward, symptom: crash, op: ReduceMean, case: empty_result}
      - {op: GlobalAveragePool, case: edges, dtype: float32, direction: backward, symptom: crash}
    witness:
      op: Conv
      dtypes: [float32]
      inputs: {X: [0, 1, 2, 2], W: {shape: [1, 1, 1, 1], values: [1]}}
      backward: {upstream: {values: [1]}}

  - reason: Creating a session with a float16 AveragePoolGrad or MaxPoolGrad kills the process.
    example: "float16 MaxPool of [[1, 2], [3, 4]] dies with SIGSEGV; the right gradient is [[0, 0], [0, 1]]."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    op: [AveragePool, MaxPool]
    dtype: float16
    direction: backward
    symptom: crash
    witness:
      op: MaxPool
      attrs: {kernel_shape: [2, 2]}
      dtypes: [float16]
      inputs: {X: {shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}}
      backward: {upstream: {values: [1]}}

  - reason: The gradient of Split leaves out the parts that get no gradient, where it should put zeros.
    example: "Splitting [1, 2] in two, with upstream [5] for the first part alone, gives [5]; the right value is [5, 0]."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: LSTMCell, case: [LSTMCell, small_gradients], params: {output: c_next}, direction: backward,
         symptom: rejected}
      - {op: Split, case: one_part_used, dtype: [float16, float32, float64], direction: backward,
         symptom: shape}
    witness:
      op: LSTMCell
      dtypes: [float32]
      inputs:
        x: {shape: [1, 1], values: [1]}
        h: {shape: [1, 1], values: [1]}
        c: {shape: [1, 1], values: [1]}
        w_ih: {shape: [4, 1], values: [1]}
        w_hh: {shape: [4, 1], values: [1]}
        b_ih: {shape: [4], values: [1]}
        b_hh: {shape: [4], values: [1]}
      outputs: [c_next]
      backward: {wrt: [x], upstream: {values: [1]}}

  - reason: The gradient of MatMul treats a vector as a matrix, and makes a graph whose shapes do not fit.
    example: "MatMul of two vectors of length 2 is an error; each one's gradient is the other times the upstream."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: MatMul, dtype: float32, direction: backward, symptom: rejected, case: ranks, params: {a: [[33],
         [17], [2, 5, 17]], b: [[33], [2, 17, 5], [17]]}}
      - {op: MatMul, dtype: float32, direction: backward, symptom: rejected, case: empty, params: {b: [[0]]}}
      - {op: MatMul, dtype: float32, direction: backward, symptom: rejected, case: constant_operand,
         params: {b: [[33]]}}
      - {op: MatMul, case: [constant_operand, ranks], dtype: [float16, float64], direction: backward,
         symptom: rejected}
      - {op: MatMul, case: ranks, dtype: [float16, float64], direction: backward, symptom: rejected}
      - {file: patterns/linear.yaml, case: transpose_and_a_vector, dtype: float32, direction: backward,
         symptom: rejected}
    witness:
      op: MatMul
      dtypes: [float32]
      inputs: {A: {values: [1, 2]}, B: {values: [3, 4]}}
      backward: {upstream: {values: [1]}}

  - reason: Gradients reshape without allowzero, so a size of 0 is read as "keep this axis".
    example: "The gradient of a Reshape from [0, 2] to [2, 0] is an error; it should be empty."
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: GroupedMatMul, case: no_tokens, direction: backward, dtype: float32, symptom: rejected}
      - {case: empty, dtype: float32, direction: backward, symptom: rejected, op: Attention}
      - {case: empty, dtype: float32, direction: backward, symptom: rejected, op: MatMul, params: {b: [[4, 3],
         [0, 3], [4, 0]]}}
      - {op: [Add, BiasAdd, Div, Flatten, GeGLU, Max, Min, Mul, RMSNormalization, Sub, SwiGLU, Swish],
         case: [broadcasts, degenerate, degenerate_shapes, empty_batch, shapes], dtype: float32,
         direction: backward, symptom: rejected}
      - {op: BiasAdd, case: degenerate_shapes, dtype: float32, direction: backward, symptom: rejected}
      - {op: Reshape, case: zero_is_a_size, dtype: [float16, float32, float64], direction: backward,
         symptom: rejected}
      - {op: RotaryEmbedding, case: empty, dtype: float32, direction: backward, symptom: rejected}
      - {file: patterns/shape.yaml, case: empty_reshape_chain, dtype: float32, direction: backward,
         symptom: rejected}
      - {op: Squeeze, case: degenerate, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: Attention
      dtypes: [float32]
      inputs:
        Q: {shape: [0, 1, 2, 1], values: []}
        K: {shape: [0, 1, 1, 1], values: []}
        V: {shape: [0, 1, 1, 1], values: []}
      backward: {wrt: [Q], upstream: {values: [1]}}

  - reason: The gradient of ReduceMean keeps 1/n in float32.
    example: "The float64 mean of three elements has the gradient 0.3333333432674408; the right value is 1/3."
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: ReduceMean, dtype: float64, direction: backward, symptom: imprecise, case: along_axes,
         params: {axes: [[0], [1]]}, max_error: 2.1e-07}
      - {op: ReduceMean, dtype: float64, direction: backward, symptom: imprecise, case: no_axes,
         params: {noop: 0}, max_error: 7.5e-08}
      - {op: ReduceMean, dtype: float64, direction: backward, symptom: imprecise, case: axes_attribute,
         params: {axes: [[0, -1], null]}, max_error: 2.1e-07}
      - {op: ReduceMean, dtype: float64, direction: backward, symptom: imprecise, case: [several_axes, long,
         large_mean, equal_terms, magnitudes], max_error: 2.1e-07}
      - {op: MeanVarianceNormalization, dtype: float64, direction: backward, symptom: imprecise,
         max_error: 2.7e-07}
      - {op: RMSNormalization, case: float64_statistics, dtype: float64, direction: backward,
         symptom: imprecise, max_error: 2.2e-07}
    witness:
      op: ReduceMean
      dtypes: [float64]
      inputs: {data: {values: [1, 2, 3]}}
      backward: {upstream: {values: [1]}}
    gives: 0.33333334

  - reason: The gradient of ScatterND ignores `reduction`.
    example: "The max of data [2] and update [1] gives grad(data) [0] and grad(updates) [1]; the right values are [1] and [0]."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {dtype: float32, direction: backward, symptom: wrong, max_error: 38, op: ScatterND, case: [reductions,
         tuple_lengths, long_sum, zero_factors, infinities]}
      - {dtype: float32, direction: backward, symptom: wrong, max_error: 38, case: messages_along_edges}
      - {op: ScatterND, case: scatter_nd, dtype: float32, direction: backward, symptom: wrong, max_error: 1.5}
    witness:
      op: ScatterND
      attrs: {reduction: max}
      dtypes: [float32]
      inputs: {data: {values: [2]}, indices: {shape: [1, 1], values: [0]}, updates: {values: [1]}}
      backward: {upstream: {values: [1]}}
    gives: [0, 1]

  - reason: The gradients of ScatterND and ScatterElements scatter float32 zeros, whatever the data's type.
    example: "The builder rejects a float64 ScatterND of one element; its gradients are [0] and [1]."
    kind: fault
    versions: ["1.19.2"]
    dtype: float64
    direction: backward
    symptom: rejected
    checks:
      - {op: [ScatterND, ScatterElements]}
      - {op: TensorScatter, case: prefill}
      - {case: messages_along_edges}
    witness:
      op: ScatterND
      dtypes: [float64]
      inputs: {data: {values: [2]}, indices: {shape: [1, 1], values: [0]}, updates: {values: [1]}}
      backward: {upstream: {values: [1]}}

  - reason: SliceGrad fails on a negative step, unless the slice is empty.
    example: "The gradient of reversing [1, 2, 3] raises narrowing_error; the right value is the upstream reversed."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    op: Slice
    direction: backward
    symptom: rejected
    checks:
      - {case: [steps_and_axes, every_axis_reversed]}
      - {case: clamping, params: {end: [min, -100, 0, max], step: [-1, -2, "-max"]}}
    witness:
      op: Slice
      dtypes: [float32]
      inputs: {data: {values: [1]}, starts: {values: [1]}, ends: {values: [-2]}, steps: {values: [-1]}}
      backward: {upstream: {values: [1]}}

  - reason: The gradient of SoftmaxCrossEntropyLoss ignores what comes back through log_prob.
    example: "Scores [[0, 0]] with upstream [[1, 0]] for log_prob and 0 for the loss give zeros; the right value is [[0.5, -0.5]]."
    kind: fault
    versions: ["1.19.2"]
    op: SoftmaxCrossEntropyLoss
    case: log_probabilities
    direction: backward
    symptom: wrong
    max_error: 1.6
    witness:
      op: SoftmaxCrossEntropyLoss
      dtypes: [float32]
      inputs: {scores: {shape: [1, 2], values: [1, 0]}, labels: {values: [1]}}
      outputs: [output, log_prob]
      backward: {upstream: {values: [1]}}
    gives: [-0.7310586, 0.731059]

  - reason: The gradient of Where is not summed back over broadcast axes, and a scalar's has rank 1.
    example: "With a result of shape [2, 2] and Y of shape [1], grad(Y) has shape [2, 2]; the right shape is [1]."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: Where, direction: backward, symptom: shape, case: [broadcast_three_ways, long_broadcast]}
      - {op: Where, direction: backward, symptom: shape, case: broadcasts, params: {x: [[], [5, 17], [17],
         [3]]}}
      - {file: patterns/logic.yaml, case: not_then_where, dtype: [float16, float32], direction: backward,
         symptom: shape}
      - {file: patterns/logic.yaml, case: constant_condition, dtype: float32, direction: backward,
         symptom: shape}
    witness:
      op: Where
      dtypes: [float32]
      inputs: {condition: {shape: [], values: [1]}, X: {shape: [], values: [1]}, Y: {shape: [], values: [1]}}
      backward: {wrt: [X], upstream: {values: [1]}}

  - reason: With groups and one spatial axis, ConvGrad spoils parts of grad(X) that it has already written.
    example: A depthwise convolution of two samples gets zeros in the gradient of the second.
    kind: fault
    versions: ["1.19.2"]
    ordinary: true
    depends_on_processor: true
    gives: 0.0
    checks:
      - {op: CausalConvWithState, case: [causal_convolution, dilated, one_tap, prefill, shorter_than_the_state], direction: backward, dtype: float32, symptom: wrong, max_error: 5.3}
    witness: {op: CausalConvWithState, inputs: [{shape: [2, 5, 17], values: [1]}, {shape: [5, 1, 1], values: [1]}], backward: {upstream: {values: 1}}}

  - reason: The gradient builder refuses an input that no node reads, whose gradient is zero.
    example: The weights of a convolution of no tokens.
    kind: undecided
    versions: ["1.19.2"]
    checks:
      - {op: CausalConvWithState, case: no_tokens, direction: backward, dtype: float32, symptom: rejected}
      - {op: LinearAttention, case: no_tokens, direction: backward, dtype: float32, symptom: rejected}
    witness: {op: CausalConvWithState, inputs: [[1, 1, 0], {values: [[[1, 2]]]}, null, {values: [[[1]]]}]}
