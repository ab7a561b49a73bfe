format: 1
known:
  - reason: MeanVarianceNormalization computes the variance as E[x²] - E[x]² in the input's type, and leaves out
      epsilon.
    example: float32 MeanVarianceNormalization with axes [1], on X = [1000, 1000.5, 1001.25] of shape [1, 3], gives
      1.54 in Y; the right value is 1.298.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    checks:
      - {op: MeanVarianceNormalization, dtype: [float16, float32, float64], symptom: [non-finite, wrong, imprecise],
         max_error: 1.5}
      - {op: MeanVarianceNormalization, case: [large_mean, large_mean_in_16_bits, with_epsilon], dtype: [float16,
         float32, float64], symptom: [non-finite, wrong], max_error: 1.3}
    witness: {op: MeanVarianceNormalization, attrs: {axes: [1]}, inputs: {X: {shape: [1, 3], values: [1000, 1000.5,
       1001.25]}}, dtypes: [float32], backward: false}
    gives: [1.54, -1.347, -0.1925]

  - reason: The normalisations keep their statistics in float32, though the input or `stash_type` is float64.
    example: float32 GroupNormalization with num_groups 2, stash_type 11, on X = [100000, 99999.6, 100000, 99999.6] of
      shape [1, 2, 2], scale = [1, 1], bias = [-1.22021, -0.680635], gives -0.2409535 in Y; the right value is
      -0.2203443.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: GroupNormalization, case: [float64_statistics, float64_statistics_of_a_large_mean], dtype: [float32,
         float64], symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.21}
      - {op: LayerNormalization, dtype: float64, direction: forward, symptom: imprecise, max_error: 2.5e-07}
      - {op: RMSNormalization, case: float64_statistics, dtype: float64, symptom: imprecise, max_error: 7.6e-07}
    witness:
      op: GroupNormalization
      attrs: {num_groups: 2, stash_type: float64}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 2], values: [100000.0, 99999.6172]}
        scale: {shape: [2], values: [1.0]}
        bias: {values: [-1.2202078104019165, -0.680635392665863]}
      backward: false
    gives: [-0.24095, 0.29862, -1.7007, -2.2403]

  - reason: In float64, InstanceNormalization and Attention are only as exact as in float32.
    example: float64 InstanceNormalization, on input of shape [4, 3, 17], scale = [0.31, -0.077, 1.4], B = [0.31, 0.19,
      0.21], gives -1.58303643315795 in output; the right value is -1.58303649850442.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: InstanceNormalization, dtype: float64, symptom: imprecise, max_error: 5.9e-06}
      - {op: Attention, dtype: float64, direction: forward, symptom: imprecise, max_error: 0.00069}
    witness:
      op: InstanceNormalization
      dtypes: [float64]
      inputs:
        input: {shape: [4, 3, 17], values: [-1.8, 0.15, -1.9, 0.81, -1.4, -0.35, 0.74]}
        scale: {values: [0.31, -0.077, 1.4]}
        B: {values: [0.31, 0.19, 0.21]}
      backward: false
    gives: [-1.583, -1.4553, 1.879]

  - reason: LogSoftmax is the logarithm of Softmax, which gives -inf where that underflows.
    example: float32 LogSoftmax, on input = [1, -1011], gives -inf in output; the right value is -1012.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    op: LogSoftmax
    case: [needs_a_shift, rising, wide_spread]
    dtype: [float16, float32]
    direction: forward
    symptom: [non-finite, wrong]
    max_error: 0.25
    witness:
      op: LogSoftmax
      dtypes: [float32]
      inputs:
        input: {values: [1.0, -1011.0]}
      backward: false
    gives: -.inf

  - reason: BatchNormalization kills the process on an input of one axis.
    example: float32 BatchNormalization, on X = [1], scale = [1], B = [1], input_mean = [1], kills the process.
    kind: fault
    versions: ["0.23.9"]
    op: BatchNormalization
    case: one_axis
    dtype: float32
    symptom: crash
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [1], dtype: float32, values: [1]}
        scale: {shape: [1], dtype: float32, values: [1]}
        B: {shape: [1], dtype: float32, values: [1]}
        input_mean: {shape: [1], dtype: float32, values: [1]}
        input_var: {shape: [1], dtype: float32, values: [1]}
      graph:
        - {op: BatchNormalization, in: [X, scale, B, input_mean, input_var], out: [Y]}
      outputs: [Y]
      backward: false

  - reason: BatchNormalization has no training mode, and Attention gives no scores.
    example: float32 BatchNormalization with training_mode 1, on X = [1], scale = [1], B = [1], input_mean = [1], raises
      an error.
    kind: deliberate
    versions: ["0.23.9"]
    checks:
      - {op: Attention, case: [long_heads, scores_of_hidden_keys], dtype: [float16, float32], direction: forward,
         symptom: rejected}
      - {op: BatchNormalization, dtype: [float16, float32, float64], symptom: rejected}
    witness:
      op: BatchNormalization
      attrs: {training_mode: 1}
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        scale: {values: [1.0]}
        B: {values: [1.0]}
        input_mean: {values: [1.0]}
        input_var: {values: [1.0]}
      outputs: [Y]
      backward: false

  - reason: Softmax clamps the argument of its exponential, so a weight never falls below about 1e-38.
    example: float32 Softmax, on input of shape [2, 5], gives 1.234e-38 in output; the right value is 3.013e-42.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: Softmax, case: wide_spread, dtype: float32, symptom: imprecise, max_error: 7.4e-09}
    witness:
      op: Softmax
      dtypes: [float32]
      inputs:
        input: {shape: [2, 5], values: [-30.0, 16.714155197143555, 1.0, 1.0, 65.60565185546875]}
      backward: false
    gives: 1.234e-38

  - reason: Hardmax picks the first element where the largest is the lowest finite number.
    example: float16 Hardmax, on input = [-inf, -65504], gives 1 in output; the right value is 0.
    kind: fault
    versions: ["0.23.9"]
    op: Hardmax
    case: infinities
    dtype: [float16, float32, float64]
    direction: forward
    symptom: wrong
    max_error: 1.5
    max_share: 0.31
    witness:
      op: Hardmax
      dtypes: [float16]
      inputs:
        input: {values: [-.inf, -65504.0]}
      backward: false
    gives: [1.0, 0.0]

  - reason: A size of 0 makes some operators panic, mostly by a division by it.
    example: float32 LpNormalization, on input of shape [1, 0], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: LpNormalization, case: empty, dtype: float32, symptom: crash}
      - {op: Hardmax, case: [axis_out_of_range, empty], dtype: float32, symptom: crash}
      - {op: Resize, case: ranks, dtype: float32, symptom: crash}
      - {op: GroupNormalization, case: groups_of_no_elements, dtype: float32, direction: backward,
         symptom: crash}
      - {op: LogSoftmax, case: empty, dtype: float32, direction: backward, symptom: crash}
      - {op: Softmax, case: empty, dtype: float32, direction: backward, symptom: crash}
    witness:
      op: LpNormalization
      dtypes: [float32]
      inputs: {input: [1, 0]}
      backward: false
