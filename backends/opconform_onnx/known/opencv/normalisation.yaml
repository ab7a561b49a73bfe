format: 1
known:
  - reason: LpNormalization and LRN take the bytes of a float64 tensor for float32 numbers.
    example: float64 LpNormalization, on input = [1], gives 0 in output; the right value is 1.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: LpNormalization, dtype: float64, symptom: [crash, non-finite, wrong], max_error: .inf}
      - {op: LRN, dtype: float64, direction: forward, symptom: [crash, non-finite, wrong], max_error: .inf}
      - {op: LpNormalization, case: [each_axis, long], dtype: float64, symptom: [crash, non-finite, wrong],
         max_error: .inf}
    witness:
      op: LpNormalization
      dtypes: [float64]
      inputs:
        input: {values: [1.0]}
      backward: false

  - reason: LpNormalization adds a constant to the norm, which spoils rows of very small numbers.
    example: float32 LpNormalization, on input = [-1e-15], gives -1e-10 in output; the right value is -1.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: LpNormalization, case: [magnitudes, other_rows], dtype: float32, symptom: [wrong, imprecise],
         max_error: 6.3}
    witness:
      op: LpNormalization
      dtypes: [float32]
      inputs:
        input: {values: [-1e-15]}
      backward: false
    gives: -1e-10

  - reason: The normalisations find the variance as the mean of squares less the squared mean, which cancels where
      the mean is large.
    example: float32 GroupNormalization with num_groups 1, on X = [100000, 100001.9, 100000] of shape [1, 3, 1],
      scale = [1, 1, 1], bias = [1, 1, 1], gives 398.8 in Y; the right value is 2.414.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: GroupNormalization, case: [float64_statistics_of_a_large_mean, group_norm, large_mean], dtype: float32,
         direction: forward, symptom: [wrong, imprecise], max_error: 710.0}
      - {op: LayerNormalization, case: [large_mean, layer_norm_rows], dtype: float32, direction: forward, symptom:
         [wrong, imprecise], max_error: 1200.0}
      - {op: InstanceNormalization, case: [instance_norm, large_mean], dtype: float32, direction: forward, symptom:
         [wrong, imprecise], max_error: 2000.0}
      - {op: ReduceMean+Sub+Pow+ReduceMean+Add+Sqrt+Div+Mul+Add, case: layer_normalisation_written_out, dtype:
         float32, direction: forward, symptom: wrong, max_error: 5.4}
      - {op: [GroupNormalization, InstanceNormalization, LayerNormalization], case: not_finite, dtype: float32,
         direction: forward, symptom: non-finite, max_share: 0.46}
      - {op: com.microsoft.SkipLayerNormalization, case: large_mean, dtype: float32, direction: forward, symptom:
         imprecise, max_error: 0.015}
    witness:
      op: GroupNormalization
      attrs: {num_groups: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 3, 1], values: [100000.0, 100001.891]}
        scale: {shape: [3], values: [1.0]}
        bias: {shape: [3], values: [1.0]}
      backward: false
    gives: [398.8, -199.1]

  - reason: LRN slides a running sum over the channels, so a large channel spoils those after it.
    example: float32 LRN with size 3, alpha 1.0, on X = [10000, 1, 1] of shape [1, 3, 1, 1], gives 1 in Y; the right
      value is 0.6817316.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: LRN, case: [after_a_large_channel, local_response, many_channels], dtype: [float16, float32],
         direction: forward, symptom: [wrong, imprecise], max_error: 0.48}
      - {op: LRN, case: not_finite, dtype: float32, direction: forward, symptom: non-finite, max_share: 0.99}
    witness:
      op: LRN
      attrs: {size: 3, alpha: 1.0}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 3, 1, 1], values: [10000.0, 1.0, 1.0]}
      backward: false
    gives: 1.0

  - reason: Hardmax before opset 13 works along one axis, and does not flatten those after it.
    example: float32 Hardmax, on input = [1, 1] of shape [1, 2, 1], gives 1 in output; the right value is 0.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: Hardmax, case: flattened, dtype: [float32, float64], direction: forward, symptom: wrong, max_error:
         1.5, max_share: 0.53}
      - {op: Transpose+Hardmax+Transpose, case: flattening_softmax_between_transposes, direction: forward, symptom:
         wrong, max_error: 1.5, max_share: 0.43}
    witness:
      op: Hardmax
      opset: 11
      dtypes: [float32]
      inputs:
        input: {shape: [1, 2, 1], values: [1.0]}
      backward: false
    gives: 1.0

  - reason: Hardmax marks no element of a row that is all -infinity.
    example: float32 Hardmax, on input = [-infinity, -3.402823e+38], gives 1 in output; the right value is 0.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Hardmax, case: infinities, dtype: [float32, float64], direction: forward, symptom: wrong, max_error:
         1.5, max_share: 0.18}
    witness:
      op: Hardmax
      dtypes: [float32]
      inputs:
        input: {values: [-.inf, -3.40282347e+38]}
      backward: false
    gives: [1.0, 0.0]

  - reason: LogSoftmax takes the logarithm of the softmax, which is -infinity where that underflows.
    example: float32 LogSoftmax, on input = [-70, 30], gives -infinity in output; the right value is -100.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: LogSoftmax, case: wide_spread, dtype: [float16, float32], direction: forward, symptom: non-finite,
         max_share: 0.37}
    witness:
      op: LogSoftmax
      dtypes: [float32]
      inputs:
        input: {values: [-70.0, 30.0]}
      backward: false
    gives: -.inf

  - reason: Softmax of a row that is all -infinity gives zeros, where its formula gives NaN.
    example: float32 Softmax, on input = [-infinity], gives 0 in output; the right value is nan.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: [LogSoftmax, Softmax], case: wholly_masked, dtype: [float16, float32], symptom: non-finite, max_share:
         0.55}
    witness:
      op: Softmax
      dtypes: [float32]
      inputs:
        input: {values: [-.inf]}
      backward: false
    gives: 0.0

  - reason: LayerNormalization and RMSNormalization refuse a scale that only broadcasts to the normalised axes.
    example: float32 RMSNormalization, on X = [1] of shape [1, 1], scale = [1] of shape [1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: LayerNormalization, case: [broadcast_scale, scale_per_sample], symptom: rejected}
      - {op: RMSNormalization, case: broadcast_scale, symptom: rejected}
      - {op: Add+LayerNormalization, case: residual_then_layer_normalisation_over_two_axes, symptom: rejected}
    witness:
      op: RMSNormalization
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1], values: [1.0]}
        scale: {shape: [1, 1], values: [1.0]}
      backward: false

  - reason: LRN refuses an even size.
    example: float32 LRN with size 2, on X = [1, 1] of shape [1, 2, 1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: LRN, case: windows, symptom: rejected}
    witness: {op: LRN, attrs: {size: 2}, inputs: {X: {shape: [1, 2, 1, 1], values: [1]}}, dtypes: [float32],
       backward: false}

  - reason: Softmax, the convolutions, BatchNormalization and a few others fail an assertion on dtypes that they
      lack, float64 above all.
    example: float64 LogSoftmax, on input = [1], raises an error.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: [BatchNormalization, Conv, ConvTranspose, LogSoftmax, Softmax], dtype: float64, symptom: rejected}
      - {op: Cast, case: [between_integers, floats_near_integer_limits, floats_to_unsigned, from_bool], direction:
         forward, symptom: rejected}
      - {op: Cast+Cast, case: cast_chain, direction: forward, symptom: rejected}
      - {op: OneHot, case: index_types, dtype: uint64, symptom: rejected}
      - {op: [Attention, SoftmaxCrossEntropyLoss], dtype: float64, direction: backward, symptom: rejected}
      - {op: QuantizeLinear, case: integer_input, dtype: int32, direction: forward, symptom: rejected}
      - {op: Where, case: [broadcast_three_ways, ordinary], dtype: bool, direction: forward, symptom: rejected}
    witness:
      op: LogSoftmax
      dtypes: [float64]
      inputs:
        input: {values: [1.0]}
      backward: false

  - reason: BatchNormalization in training mode is refused.
    example: float32 BatchNormalization with training_mode 1, on X = [1], scale = [1], B = [1], input_mean = [1],
      raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: BatchNormalization, case: batch, direction: forward, dtype: float32, symptom: rejected}
      - {op: BatchNormalization, case: [constant, float32_parameters, large_mean, large_mean_in_16_bits, long,
         magnitudes, not_finite, running_statistics_unused, small_spread, squares_past_float16, training,
         training_by_the_number_of_outputs, training_with_momentum], symptom: rejected}
      - {op: LSTM, case: last_state_only, dtype: float32, direction: forward, symptom: rejected}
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

  - reason: GroupNormalization wants a scale for each channel at opset 18 too, which has one for each group.
    example: Two channels in one group with one scale are rejected.
    kind: fault
    versions: ["5.1.0"]
    ordinary: true
    checks:
      - {op: GroupNormalization, case: parameters_by_group, direction: forward, dtype: [float32, float64], symptom: rejected}
    witness: {op: GroupNormalization, opset: 18, attrs: {num_groups: 1}, inputs: [{shape: [1, 2, 3], values: [1, 2]}, {values: [1]}, {values: [0]}], backward: false}
