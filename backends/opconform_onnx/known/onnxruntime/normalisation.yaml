known:
  - reason: GroupNormalization runs as ONNX's function body, whose variance is E[x²] - E[x]² and cancels on a large mean.
    example: "float32 [10000, 10001] gives [-158.1, 158.1]; the right values are [-1, 1]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: GroupNormalization
    direction: forward
    checks:
      - {case: [large_mean, float64_statistics_of_a_large_mean], symptom: [non-finite, wrong, imprecise], max_error: 2400}
      - {case: group_norm, params: {n: 65537}, symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.001}
    witness:
      op: GroupNormalization
      attrs: {num_groups: 1}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2], values: [10000, 10001]}, scale: {values: [1]}, bias: {values: [0]}}
      backward: false
    gives: [-158.1, 158.1]

  - reason: RMSNormalization with a scale of another dtype expands into a Mul of two dtypes, which is then refused.
    example: "float16 X with a float32 scale raises a type error; the right result is float32."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: RMSNormalization
    case: scale_of_another_dtype
    symptom: rejected
    witness:
      op: RMSNormalization
      dtypes: [float64]
      inputs: {X: {values: [1]}, scale: {dtype: float32, values: [1]}}
      backward: false

  - reason: LRN slides its sum by adding and subtracting squares, so one channel's error or NaN reaches all later ones.
    example: "size 1, alpha 1, beta 1 on channels [10000, 1, 1, 1] gives inf for the last three; the right value is 0.5."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: LRN
    direction: forward
    checks:
      - {case: [after_a_large_channel, not_finite], dtype: float32, symptom: [non-finite, wrong], max_error: 0.33}
      - {case: after_a_large_channel, dtype: float16, symptom: wrong, max_error: 0.33}
      - {case: many_channels, dtype: float32, symptom: imprecise, max_error: 2e-5}
      - {case: local_response, symptom: imprecise, max_error: 5e-4}
    witness:
      op: LRN
      attrs: {size: 1, alpha: 1, beta: 1}
      dtypes: [float32]
      inputs: {X: {shape: [1, 4, 1, 1], values: [10000, 1, 1, 1]}}
      backward: false
    gives: .inf

  - reason: LRN takes only an odd size and an input of four axes.
    example: "size 2 raises `size_ % 2 == 1 was false`; ONNX defines the window as this channel and the next."
    kind: deliberate
    versions: ["1.32.0"]
    op: LRN
    symptom: rejected
    checks:
      - {case: windows, params: {size: 4}, dtype: [float16, float32]}
      - {case: other_ranks}
    witness:
      op: LRN
      attrs: {size: 2}
      dtypes: [float32]
      inputs: {X: {shape: [1, 2, 1, 1], values: [1]}}
      backward: false

  - reason: The optimiser fuses a written-out layer normalisation without looking at the exponent of its Pow.
    example: "With exponent 4, [-2, 2] gives [-1, 1]; the right values are [-0.5, 0.5]."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    case: layer_normalisation_written_out
    params: {power: 4}
    direction: forward
    symptom: wrong
    max_error: 5.3
    witness:
      opset: 17
      dtypes: [float32]
      inputs:
        a: {values: [1, 0]}
        b: {shape: [], values: [1]}
        c: {shape: [], values: [1], const: true}
        d: {values: [1]}
        e: {values: [1]}
      graph:
        - {op: ReduceMean, in: [a], out: [t1], attrs: {axes: [-1]}}
        - {op: Sub, in: [a, t1], out: [t2]}
        - {op: Pow, in: [t2, b], out: [t3]}
        - {op: ReduceMean, in: [t3], out: [t4], attrs: {axes: [-1]}}
        - {op: Add, in: [t4, c], out: [t5]}
        - {op: Sqrt, in: [t5], out: [t6]}
        - {op: Div, in: [t2, t6], out: [t7]}
        - {op: Mul, in: [t7, d], out: [t8]}
        - {op: Add, in: [t8, e], out: [t9]}
      backward: false
    gives: [0.5527864, 1.447214]

  - reason: The optimiser fuses Add and LayerNormalization into a kernel for the last axis without looking at `axis`.
    example: "axis 1 on [[[0, 0], [2, 2]]], with a scale of shape [2], gives zeros; the right rows are -1 and 1."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    case: residual_then_layer_normalisation_over_two_axes
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 16
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [2, 2, 2], values: [1]}
        b: {shape: [2, 2, 2], values: [1, 1, 1, 0]}
        c: {shape: [2], values: [1]}
      graph:
        - {op: Add, in: [a, b], out: [t1]}
        - {op: LayerNormalization, in: [t1, c], out: [t2], attrs: {axis: 1}}
      backward: false
    gives: [0, -0.99998, 0.99998]

  - reason: GroupNormalization runs as ONNX's function body, whose Reshape fails on an empty batch.
    example: "An input of shape [0, 4, 3] raises; the right result is empty."
    kind: fault
    versions: ["1.32.0"]
    op: GroupNormalization
    case: [empty_batch, groups_of_no_elements]
    symptom: rejected
    witness:
      op: GroupNormalization
      attrs: {num_groups: 1}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 0], values: []}, scale: {values: [1]}, bias: {values: [1]}}
      backward: false

  - reason: The optimiser fuses a written-out RMS normalisation whose scale is longer than the normalised axis, and the fused kernel refuses it.
    example: "x of shape [1, 1] with a scale of shape [2] raises; the right result has shape [1, 2]."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    case: "rms_*_wider_scale"
    params: {x: [[1, 1], [3, 1]]}
    symptom: rejected
    witness:
      opset: 17
      dtypes: [float32]
      inputs:
        a: {values: [1]}
        b: {shape: [], values: [2], const: true}
        c: {shape: [], values: [1], const: true}
        d: {shape: [2], values: [1]}
      graph:
        - {op: Pow, in: [a, b], out: [t1]}
        - {op: ReduceMean, in: [t1], out: [t2], attrs: {axes: [-1]}}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Sqrt, in: [t3], out: [t4]}
        - {op: Div, in: [a, t4], out: [t5]}
        - {op: Mul, in: [t5, d], out: [t6]}
      backward: false
