# Faults of this release's forward kernels and optimiser.
known:
  - reason: With SAME and a stride well above the kernel, Conv crops the image where it should pad nothing.
    example: "X [1, 2, 3, 4], W [1], strides [4] gives [2]; the right value is [1]."
    kind: undecided
    versions: ["1.19.2"]
    checks:
      - {op: Conv, case: same_with_gaps, direction: forward, symptom: wrong, max_error: 10.0}
    witness:
      op: Conv
      attrs: {strides: [4], auto_pad: SAME_UPPER}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 4], values: [1, 2, 3, 4]}, W: {shape: [1, 1, 1], values: [1]}}
      backward: false
    gives: 2

  - reason: Conv does not check the length of its bias.
    example: "One filter with a bias of length 2 gives a result; it should be an error."
    kind: undecided
    versions: ["1.19.2"]
    op: Conv
    case: invalid
    params: {b: [[5]]}
    symptom: accepted
    witness:
      op: Conv
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2], values: [1]}, W: {shape: [1, 1, 1], values: [1]}, B: {values: [1, 2]}}
      raises: true

  - reason: An integer is divided by a stride or a size that is zero.
    example: "Conv with strides [0] dies with SIGFPE, where it should raise; so does OneHot of no indices, which is empty."
    kind: fault
    versions: ["1.19.2"]
    depends_on_processor: true   # x86 traps, and Arm does not
    checks:
      - {symptom: crash, op: Conv, case: invalid, params: {strides: [[0, 1]]}}
      - {symptom: crash, op: OneHot, case: degenerate, params: {shape: [[0], [2, 0]]}, direction: forward}
      - {symptom: crash, op: ScatterND, case: whole_tensor}
      - {op: LpNormalization, case: empty, dtype: float32, direction: forward, symptom: crash}
      - {op: AveragePool, case: invalid, dtype: float32, direction: forward, symptom: crash}
      - {op: LpPool, case: invalid, dtype: float32, direction: forward, symptom: crash}
      - {op: MaxPool, case: invalid, dtype: float32, direction: forward, symptom: crash}
    witness:
      op: Conv
      attrs: {strides: [0, 1]}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2, 2], values: [1]}, W: {shape: [1, 1, 1, 1], values: [1]}}
      raises: true

  - reason: GRU and LSTM clamp their gates' inputs in a way that turns NaN into a number.
    example: "A GRU with a bias and X = NaN gives Y = 0; the right value is NaN."
    kind: fault
    versions: ["1.19.2"]
    case: nan_and_infinity
    direction: forward
    symptom: non-finite
    max_share: 0.8
    checks:
      - {op: [GRU, LSTM], params: {value: nan}}
      - {op: LSTMCell}
    witness:
      op: LSTM
      attrs: {hidden_size: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [.nan]}
        W: {shape: [1, 4, 1], values: [1]}
        R: {shape: [1, 4, 1], values: [1]}
        B: {shape: [1, 8], values: [1]}
      backward: false
    gives: [0.76159418, 1]

  - reason: LayerNormalization does not broadcast its scale and bias over the normalised axes.
    example: "X of shape [1, 2, 2] with axis 1 and a scale of shape [2, 1] is an error."
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: LayerNormalization, case: broadcast_scale, symptom: rejected}
      - {op: LayerNormalization, case: scale_per_sample, dtype: float32, symptom: rejected}
      - {file: patterns/normalisation.yaml, case: residual_then_layer_normalisation_over_two_axes,
         dtype: float16, symptom: rejected}
      - {file: patterns/normalisation.yaml, case: residual_then_layer_normalisation_over_two_axes,
         dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: LayerNormalization
      dtypes: [float32]
      inputs: {X: {shape: [2, 1], values: [1]}, Scale: {shape: [2, 1], values: [1]}}
      backward: false

  - reason: A zero point for each row of the left matrix is rejected as invalid, though the specification describes it.
    example: "A of shape [2, 2] with a_zero_point of shape [2] is an error."
    kind: deliberate
    versions: ["1.19.2"]
    op: MatMulInteger
    case: zero_point_per_row
    symptom: rejected
    witness:
      op: MatMulInteger
      dtypes: [int8]
      inputs:
        A: {shape: [2, 2], values: [1]}
        B: {shape: [2], values: [1]}
        a_zero_point: {shape: [2], values: [1]}

  - reason: QuantizeLinear of float16 truncates, where it should round.
    example: "0.75 with scale 1 gives level 0; the right level is 1."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: QuantizeLinear, case: per_tensor, dtype: float16, symptom: [wrong, imprecise], max_error: 0.12,
         max_share: 0.8}
      - {op: QuantizeLinear, case: [no_zero_point, per_axis, ties_go_to_even], dtype: float16,
         direction: forward, symptom: wrong, max_error: 0.25, max_share: 0.91}
    witness: {op: QuantizeLinear, dtypes: [float16], inputs: {x: {values: [0.75]}, y_scale: {shape: [], values: [1]}}}
    gives: 0

  - reason: ReduceMean with noop_with_empty_axes and no axes input fails an internal check.
    example: "[1, 2] raises; the right value is [1, 2]."
    kind: fault
    versions: ["1.19.2"]
    op: ReduceMean
    symptom: rejected
    checks:
      - {case: no_axes, params: {noop: 1}}
      - {case: integers_without_axes}
    witness:
      op: ReduceMean
      attrs: {noop_with_empty_axes: 1}
      dtypes: [float32]
      inputs: {data: {shape: [2], values: [1]}}
      backward: false

  - reason: Shrink computes in float32, so wider types lose digits.
    example: "float64 1.1 gives 1.100000023841858; the right value is 1.1."
    kind: fault
    versions: ["1.19.2"]
    op: Shrink
    direction: forward
    checks:
      - {case: [ordinary, attributes, hard, soft, bias_differs_from_threshold, at_the_threshold, non_finite, zeros,
         small, large], dtype: float64, symptom: [non-finite, wrong, imprecise], max_error: 0.96, max_share: 0.28}
      - {case: [shrink_int64, integer_limits], dtype: [int32, int64, uint32, uint64], symptom: [wrong, imprecise],
         max_error: 3, max_share: 0.37}
    witness: {op: Shrink, dtypes: [float64], inputs: {input: {values: [1.1]}}, backward: false}
    gives: 1.1

  - reason: With a negative step, Slice reads the highest integer in `ends` as "to the beginning".
    example: "[1, 2] from 1 to the highest int64 in steps of -1 gives [2, 1]; the right result is empty."
    kind: deliberate
    versions: ["1.19.2"]
    op: Slice
    case: clamping
    params: {start: 5, end: max}
    direction: forward
    symptom: shape
    witness:
      op: Slice
      dtypes: [float32]
      inputs:
        data: {values: [0, 1, 2]}
        starts: {values: [1]}
        ends: {values: [9223372036854775807]}
        axes: {values: [0]}
        steps: {values: [-1]}
      backward: false

  - reason: Where loses the sign of a zero that it takes from X.
    example: "Where(true, -0.0, 1) gives 0.0; the right value is -0.0."
    kind: fault
    versions: ["1.19.2"]
    op: Where
    case: negative_zero
    direction: forward
    symptom: imprecise
    max_error: 0
    witness:
      op: Where
      dtypes: [float32]
      inputs: {condition: {values: [1]}, X: {values: [-0.0]}, Y: {values: [1]}}
      backward: false
    gives: 0

  - reason: The optimiser drops an Add, Sub, Mul or Div whose float64 constant is 0 or 1 once rounded to float32.
    example: "float64 -(|1|·1.00000001) gives -1; the right value is -1.00000001."
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    case: nearly_neutral_constant
    checks:
      - {op: [Abs+Add+Neg, Abs+Sub+Neg], direction: forward, symptom: wrong, max_error: 3.3}
      - {op: [Abs+Mul+Neg, Abs+Div+Neg], symptom: imprecise, max_error: 4e-8}
    witness:
      dtypes: [float64]
      inputs: {x: {values: [1]}, c: {shape: [], values: [1.00000001], const: true}}
      graph:
        - {op: Abs, in: [x], out: [a]}
        - {op: Mul, in: [a, c], out: [b]}
        - {op: Neg, in: [b], out: [y]}
      backward: false
    gives: -1

  - reason: The optimiser merges two quantise and dequantise pairs into one, with a scale that may be neither's.
    example: "13 through scale 1 and then scale 10 gives 13; the right value is 10."
    kind: deliberate
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    case: two_round_trips
    params: {second: [0.071, 0.013]}
    symptom: [wrong, imprecise]
    max_error: 0.25
    witness:
      dtypes: [int8]
      inputs:
        a: {dtype: float32, values: [1]}
        b: {shape: [], dtype: float32, values: [2], const: true}
        c: {shape: [], values: [1], const: true}
        d: {shape: [], dtype: float32, values: [1], const: true}
      graph:
        - {op: QuantizeLinear, in: [a, b, c], out: [t1]}
        - {op: DequantizeLinear, in: [t1, b, c], out: [t2]}
        - {op: QuantizeLinear, in: [t2, d, c], out: [t3]}
        - {op: DequantizeLinear, in: [t3, d, c], out: [t4]}
    gives: 1

  - reason: The optimiser drops a dequantise and quantise pair with equal parameters, though a Transpose between them changes their axis.
    example: "With zero points [5, 0] and a Transpose by [1, 2, 0] between the two, the 30 of [[[10, 20], [30, 40]]] stays 30; the right value is 35."
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    case: transpose_between_quantised_axes
    symptom: wrong
    max_error: 0.25
    max_share: 0.8
    witness:
      dtypes: [int8]
      inputs: {a: {shape: [1, 2, 2], values: [1]}, b: {shape: [2], values: [1]}, c: {values: [1, 0]}}
      graph:
        - {op: DequantizeLinear, in: [a, b, c], out: [t1]}
        - {op: Transpose, in: [t1], out: [t2], attrs: {perm: [1, 2, 0]}}
        - {op: QuantizeLinear, in: [t2, b, c], out: [t3]}
        - {op: Transpose, in: [t3], out: [t4]}
    gives: 1

  - reason: The optimiser fuses a written-out layer normalisation without looking at the order of its Sub.
    example: "With mean - x, a scale of 1 and a bias of 0, x = [1, -1] gives [1, -1]; the right value is [-1, 1]."
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    case: layer_norm_of_a_difference
    params: {left: mean}
    symptom: wrong
    max_error: 4.7
    witness:
      opset: 17
      dtypes: [float32]
      inputs: {a: {values: [1]}, b: {shape: [], values: [1]}, c: {shape: [], values: [1]}, d: {values: [1]}}
      graph:
        - {op: Pow, in: [a, b], out: [t1]}
        - {op: ReduceMean, in: [t1], out: [t2], attrs: {axes: [-1]}}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Sqrt, in: [t3], out: [t4]}
        - {op: Div, in: [a, t4], out: [t5]}
        - {op: Mul, in: [t5, d], out: [t6]}
      backward: false
    gives: 0.999995

  - reason: The optimiser's fused quantised Softmax comes out a level low, and wraps around in int8.
    example: "Dequantise, Softmax and quantise to int8 with the scale 0.0071 gives -123; the right value is 127."
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    op: DequantizeLinear+Softmax+QuantizeLinear
    case: around_one_operator
    symptom: [wrong, imprecise]
    max_error: 3
    max_share: 0.16
    witness:
      dtypes: [int8]
      inputs:
        a: {values: [1]}
        b: {shape: [], values: [1]}
        c: {shape: [], dtype: float32, values: [0]}
        d: {shape: [], values: [1]}
      graph:
        - {op: DequantizeLinear, in: [a, b], out: [t1]}
        - {op: Softmax, in: [t1], out: [t2]}
        - {op: QuantizeLinear, in: [t2, c, d], out: [t3]}
    gives: 1

  - reason: The optimiser fuses a written-out RMS normalisation whose scale is longer than the normalised axis, and the fused kernel refuses it.
    example: "x of shape [1, 1] with a scale of shape [2] raises; the right result has shape [1, 2]."
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    case: rms_norm_with_a_wider_scale
    params: {x: [[1, 1], [3, 1]]}
    symptom: rejected
    witness:
      opset: 17
      dtypes: [float32]
      inputs:
        a: {values: [1]}
        b: {shape: [], values: [1]}
        c: {shape: [], values: [1]}
        d: {shape: [2], values: [1]}
      graph:
        - {op: Pow, in: [a, b], out: [t1]}
        - {op: ReduceMean, in: [t1], out: [t2], attrs: {axes: [-1]}}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Sqrt, in: [t3], out: [t4]}
        - {op: Div, in: [a, t4], out: [t5]}
        - {op: Mul, in: [t5, d], out: [t6]}
      backward: false
