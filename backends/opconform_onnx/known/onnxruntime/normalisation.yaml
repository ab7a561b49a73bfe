known:
  - reason: GroupNormalization runs as ONNX's function body, whose variance is E[x²] - E[x]² and cancels on a large mean.
    example: "float32 [10000, 10001] gives [-158.1, 158.1]; the right values are [-1, 1]."
    versions: ["1.32.0"]
    status: fail
    op: GroupNormalization
    case: [large_mean, float64_statistics_of_a_large_mean]
    direction: forward

  - reason: RMSNormalization with a scale of another dtype expands into a Mul of two dtypes, which is then refused.
    example: "float16 X with a float32 scale raises a type error; the right result is float32."
    versions: ["1.32.0"]
    status: fail
    op: RMSNormalization
    case: scale_of_another_dtype

  - reason: LRN slides its sum by adding and subtracting squares, so one channel's error or NaN reaches all later ones.
    example: "size 1, alpha 1, beta 1 on channels [10000, 1, 1, 1] gives inf for the last three; the right value is 0.5."
    versions: ["1.32.0"]
    status: fail
    op: LRN
    direction: forward
    checks:
      - {case: [after_a_large_channel, not_finite], dtype: float32}
      - {case: after_a_large_channel, dtype: float16}
      - {case: many_channels, dtype: float32}

  - reason: LRN takes only an odd size and an input of four axes.
    example: "size 2 raises `size_ % 2 == 1 was false`; ONNX defines the window as this channel and the next."
    versions: ["1.32.0"]
    status: fail
    op: LRN
    checks:
      - {case: windows, params: {size: 4}, dtype: [float16, float32]}
      - {case: other_ranks}

  - reason: The optimiser fuses a written-out layer normalisation without looking at the exponent of its Pow.
    example: "With exponent 4, [-2, 2] gives [-1, 1]; the right values are [-0.5, 0.5]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    status: fail
    case: layer_normalisation_written_out
    params: {power: 4}
    direction: forward

  - reason: The optimiser fuses Add and LayerNormalization into a kernel for the last axis without looking at `axis`.
    example: "axis 1 on [[[0, 0], [2, 2]]], with a scale of shape [2], gives zeros; the right rows are -1 and 1."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    status: fail
    case: residual_then_layer_normalisation_over_two_axes
    dtype: float32
    direction: forward

  - reason: GroupNormalization runs as ONNX's function body, whose Reshape fails on an empty batch.
    example: "An input of shape [0, 4, 3] raises; the right result is empty."
    versions: ["1.32.0"]
    status: fail
    op: GroupNormalization
    case: [empty_batch, groups_of_no_elements]
