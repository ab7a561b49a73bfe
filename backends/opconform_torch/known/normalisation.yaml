known:
  - reason: Along the last axis, log_softmax rounds the sum of exponentials to 16 bits, so results near zero lose their digits.
    example: "float16 [0, -10] gives [0, -10]; the right first value is -0.0000454."
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    checks:
      - {op: LogSoftmax, case: [rows_far_apart, wide_spread], dtype: [float16, bfloat16], direction: forward,
         symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.081}
      - {op: LogSoftmax, case: needs_a_shift, params: {mean: 1000}, dtype: bfloat16, direction: forward,
         symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.081}
      - {op: SoftmaxCrossEntropyLoss, case: needs_a_shift, dtype: [float16, bfloat16], symptom: [wrong, imprecise],
         max_error: 200, max_share: 0.31}
      - {op: SoftmaxCrossEntropyLoss, case: many_classes, dtype: bfloat16, direction: backward,
         symptom: [wrong, imprecise], max_error: 0.1}
      - {op: [LogSoftmax, SoftmaxCrossEntropyLoss], dtype: [float16, bfloat16], symptom: [wrong, imprecise],
         max_error: 0.032}
    witness: {op: LogSoftmax, dtypes: [float16], inputs: {input: {values: [0, -10]}}, backward: false}
    gives: 0

  - reason: layer_norm adds up its parameters' gradients over the rows in 16 bits.
    example: "bfloat16, 4,096 rows with an upstream gradient of 1: the bias's gradient is 256; the right value is 4096."
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    depends_on_processor: true  # each thread has its own partial sum
    op: LayerNormalization
    direction: backward
    checks:
      - {case: [epsilon, many_rows, long, small_spread, layer_norm], dtype: [float16, bfloat16],
         symptom: [wrong, imprecise], max_error: 1.4}
      - {case: along_axes, params: {axis: [null, 1]}, dtype: [float16, bfloat16], symptom: [wrong, imprecise],
         max_error: 1.4}
      - {case: squares_past_float16, symptom: imprecise, max_error: 0.032}
      - {dtype: [float16, bfloat16], symptom: [wrong, imprecise], max_error: 0.032}
    witness:
      op: LayerNormalization
      dtypes: [bfloat16]
      inputs: {X: {shape: [4096, 2], values: [1, -1]}, Scale: {values: [1, 1]}, B: {values: [0, 0]}}
      backward: {wrt: [B], upstream: {values: [1]}}

  - reason: With 16-bit parameters, batch_norm and instance_norm round the mean to 16 bits before they subtract it.
    example: "bfloat16 [256, 258] gives [0, 2]; the right values are [-1, 1]."
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    op: [BatchNormalization, InstanceNormalization]
    direction: forward
    checks:
      - {case: large_mean_in_16_bits, symptom: [wrong, imprecise], max_error: 2.3}
      - {dtype: [float16, bfloat16], symptom: [wrong, imprecise], max_error: 0.032}
    witness:
      op: InstanceNormalization
      dtypes: [bfloat16]
      inputs: {input: {shape: [1, 1, 2], values: [256, 258]}, scale: {values: [1]}, B: {values: [0]}}
      backward: false
    gives: [2, 0]

  - reason: instance_norm refuses a single element per channel by design; ONNX allows it.
    example: "An input of shape [2, 3, 1] raises ValueError; the right result is the bias."
    kind: deliberate
    versions: ["2.13.0"]
    op: InstanceNormalization
    case: one_element
    symptom: rejected
    witness:
      op: InstanceNormalization
      dtypes: [float32]
      inputs: {input: {shape: [1, 1, 1], values: [1]}, scale: {values: [1]}, B: {values: [0]}}
      backward: false

  - reason: normalize keeps the norm and its gradient in float16, where they overflow and underflow though the result fits.
    example: "float16 [60000, 60000] gives [0, 0]; the right values are 0.707."
    kind: deliberate
    versions: ["2.13.0"]
    op: LpNormalization
    dtype: float16
    checks:
      - {case: norm_past_float16, symptom: wrong, max_error: 1.5}
      - {case: long, params: {p: 1}, direction: backward, symptom: [wrong, imprecise], max_error: 0.1,
         max_share: 0.91}
      - {symptom: imprecise, max_error: 0.032}
    witness: {op: LpNormalization, dtypes: [float16], inputs: {input: {values: [60000, 60000]}}, backward: false}
    gives: 0

  - reason: instance_norm with a scale reads the first sample of an empty batch.
    example: "An input of shape [0, 4, 3] raises IndexError; the right result is empty."
    kind: fault
    versions: ["2.13.0"]
    op: InstanceNormalization
    case: empty_batch
    symptom: rejected
    witness:
      op: InstanceNormalization
      dtypes: [float32]
      inputs: {input: {shape: [0, 1, 2], values: []}, scale: {values: [1]}, B: {values: [1]}}
      backward: false
