known:
  - reason: Along the last axis, log_softmax rounds the sum of exponentials to 16 bits, so results near zero lose their digits.
    example: "float16 [0, -10] gives [0, -10]; the right first value is -0.0000454."
    versions: ["2.13.0"]
    status: fail
    op: LogSoftmax
    direction: forward
    checks:
      - {case: [rows_far_apart, wide_spread], dtype: [float16, bfloat16]}
      - {case: needs_a_shift, params: {mean: 1000}, dtype: bfloat16}

  - reason: layer_norm adds up its parameters' gradients over the rows in 16 bits.
    example: "bfloat16, 4,096 rows with an upstream gradient of 1: the bias's gradient is 256; the right value is 4096."
    versions: ["2.13.0"]
    status: fail
    depends_on_processor: true  # each thread has its own partial sum
    op: LayerNormalization
    direction: backward
    checks:
      - {case: [epsilon, many_rows, long, small_spread], dtype: [float16, bfloat16]}
      - {case: along_axes, params: {axis: [null, 1]}, dtype: [float16, bfloat16]}
      - {case: squares_past_float16}
      - {case: magnitudes, dtype: bfloat16}

  - reason: With 16-bit parameters, batch_norm and instance_norm round the mean to 16 bits before they subtract it.
    example: "bfloat16 [256, 258] gives [0, 2]; the right values are [-1, 1]."
    versions: ["2.13.0"]
    status: fail
    direction: forward
    checks:
      - {op: [BatchNormalization, InstanceNormalization], case: large_mean_in_16_bits}
      - {op: BatchNormalization, case: training_with_momentum, dtype: [float16, bfloat16]}
      - {op: InstanceNormalization, case: many_channels, dtype: float16}
      - {op: InstanceNormalization, case: long, dtype: bfloat16}

  - reason: instance_norm refuses a single element per channel by design; ONNX allows it.
    example: "An input of shape [2, 3, 1] raises ValueError; the right result is the bias."
    versions: ["2.13.0"]
    status: fail
    op: InstanceNormalization
    case: one_element

  - reason: normalize keeps the norm and its gradient in float16, where they overflow and underflow though the result fits.
    example: "float16 [60000, 60000] gives [0, 0]; the right values are 0.707."
    versions: ["2.13.0"]
    status: fail
    op: LpNormalization
    dtype: float16
    checks:
      - {case: norm_past_float16}
      - {case: long, params: {p: 1}, direction: backward}

  - reason: instance_norm with a scale reads the first sample of an empty batch.
    example: "An input of shape [0, 4, 3] raises IndexError; the right result is empty."
    versions: ["2.13.0"]
    status: fail
    op: InstanceNormalization
    case: empty_batch
