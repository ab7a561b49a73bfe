# Faults of this release's forward kernels and optimiser.
known:
  - reason: With SAME and a stride well above the kernel, Conv crops the image where it should pad nothing.
    example: "X [1, 2, 3, 4], W [1], strides [4] gives [2]; the right value is [1]."
    versions: ["1.19.2"]
    op: Conv
    case: same_with_gaps
    direction: forward

  - reason: Conv does not check the length of its bias.
    example: "One filter with a bias of length 2 gives a result; it should be an error."
    versions: ["1.19.2"]
    op: Conv
    case: invalid
    params: {b: [[5]]}

  - reason: An integer is divided by a stride or a size that is zero.
    example: "Conv with strides [0] dies with SIGFPE, where it should raise; so does OneHot of no indices, which is empty."
    versions: ["1.19.2"]
    status: crash
    depends_on_processor: true   # x86 traps, and Arm does not
    checks:
      - {op: Conv, case: invalid, params: {strides: [[0, 1]]}}
      - {op: OneHot, case: degenerate, params: {shape: [[0], [2, 0]]}, direction: forward}
      - {op: ScatterND, case: whole_tensor}

  - reason: Shape inference refuses a OneHot of a scalar.
    example: "Index 1 with depth 2 is an error; the right value is [0, 1]."
    versions: ["1.19.2"]
    op: OneHot
    case: degenerate
    params: {shape: [[]]}

  - reason: GRU and LSTM clamp their gates' inputs in a way that turns NaN into a number.
    example: "A GRU with a bias and X = NaN gives Y = 0; the right value is NaN."
    versions: ["1.19.2"]
    case: nan_and_infinity
    direction: forward
    checks:
      - {op: [GRU, LSTM], params: {value: nan}}
      - {op: LSTMCell}

  - reason: LSTM clips the gates' inputs but not the cell state, which is the input of the third activation.
    example: "With clip 1, zero weights and initial_c = 4, Y is tanh(2)/2 = 0.482; the right value is tanh(1)/2 = 0.381."
    versions: ["1.19.2"]
    op: LSTM
    case: clip_of_the_cell_state
    direction: forward

  - reason: LayerNormalization does not broadcast its scale and bias over the normalised axes.
    example: "X of shape [1, 2, 2] with axis 1 and a scale of shape [2, 1] is an error."
    versions: ["1.19.2"]
    op: LayerNormalization
    case: broadcast_scale

  - reason: A zero point for each row of the left matrix is rejected as invalid, though the specification describes it.
    example: "A of shape [2, 2] with a_zero_point of shape [2] is an error."
    versions: ["1.19.2"]
    op: MatMulInteger
    case: zero_point_per_row

  - reason: QuantizeLinear of float16 truncates, where it should round.
    example: "0.75 with scale 1 gives level 0; the right level is 1."
    versions: ["1.19.2"]
    op: QuantizeLinear
    case: per_tensor
    dtype: float16

  - reason: ReduceMean with noop_with_empty_axes and no axes input fails an internal check.
    example: "[1, 2] raises; the right value is [1, 2]."
    versions: ["1.19.2"]
    op: ReduceMean
    checks:
      - {case: no_axes, params: {noop: 1}}
      - {case: integers_without_axes}

  - reason: Shrink computes in float32, so wider types lose digits.
    example: "float64 1.1 gives 1.100000023841858; the right value is 1.1."
    versions: ["1.19.2"]
    op: Shrink
    direction: forward
    checks:
      - dtype: float64
        case: [ordinary, attributes, hard, soft, bias_differs_from_threshold, at_the_threshold, non_finite, zeros, small, large]
      - {case: [shrink_int64, integer_limits], dtype: [int32, int64, uint32, uint64]}

  - reason: With a negative step, Slice reads the highest integer in `ends` as "to the beginning".
    example: "[1, 2] from 1 to the highest int64 in steps of -1 gives [2, 1]; the right result is empty."
    versions: ["1.19.2"]
    op: Slice
    case: clamping
    params: {start: 5, end: max}
    direction: forward

  - reason: Where loses the sign of a zero that it takes from X.
    example: "Where(true, -0.0, 1) gives 0.0; the right value is -0.0."
    versions: ["1.19.2"]
    op: Where
    case: negative_zero
    direction: forward

  - reason: The optimiser drops an Add, Sub, Mul or Div whose float64 constant is 0 or 1 once rounded to float32.
    example: "float64 -(|1|·1.00000001) gives -1; the right value is -1.00000001."
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    case: nearly_neutral_constant
    checks:
      - {op: [Abs+Add+Neg, Abs+Sub+Neg], direction: forward}
      - {op: [Abs+Mul+Neg, Abs+Div+Neg]}

  - reason: The optimiser merges two quantise and dequantise pairs into one, with a scale that may be neither's.
    example: "13 through scale 1 and then scale 10 gives 13; the right value is 10."
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    case: two_round_trips
    params: {second: [0.071, 0.013]}

  - reason: The optimiser drops a dequantise and quantise pair with equal parameters, though a Transpose between them changes their axis.
    example: "With zero points [5, 0] and a Transpose by [1, 2, 0] between the two, the 30 of [[[10, 20], [30, 40]]] stays 30; the right value is 35."
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    case: transpose_between_quantised_axes

  - reason: The optimiser fuses a written-out layer normalisation without looking at the order of its Sub.
    example: "With mean - x, a scale of 1 and a bias of 0, x = [1, -1] gives [1, -1]; the right value is [-1, 1]."
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    case: layer_norm_of_a_difference
    params: {left: mean}

  - reason: The optimiser's fused quantised Softmax comes out a level low, and wraps around in int8.
    example: "Dequantise, Softmax and quantise to int8 with the scale 0.0071 gives -123; the right value is 127."
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    op: DequantizeLinear+Softmax+QuantizeLinear
    case: around_one_operator
