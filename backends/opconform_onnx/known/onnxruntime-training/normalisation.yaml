format: 1
known:
  - reason: LayerNormalization computes the variance as E[x²] - E[x]², which cancels on a large mean.
    example: float32 LayerNormalization, on X = [300, 299.02], Scale = [1, 1], gives -1.012 in Y; the right value is -1.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: LayerNormalization, case: [large_mean, layer_norm_rows], dtype: float32, symptom: [wrong, imprecise],
         max_error: 0.25, max_share: 0.86}
      - {op: LayerNormalization, case: large_mean, dtype: float32, symptom: [non-finite, wrong], max_error:
         13000000.0}
      - {op: com.microsoft.SkipLayerNormalization, case: large_mean, dtype: float32, direction: forward, symptom:
         wrong, max_error: 0.1, max_share: 0.16}
    witness:
      op: LayerNormalization
      dtypes: [float32]
      inputs:
        X: {values: [300.0, 299.02]}
        Scale: {shape: [2], values: [1.0]}
      backward: false
    gives: [-1.012, 1.012]

  - reason: LRN slides its sum by adding and subtracting squares, so one channel's error or NaN reaches all later ones.
    example: float32 LRN with size 3, alpha 1, on X = [10000, 1, 1] of shape [1, 3, 1, 1], gives 0.5946035 in Y; the
      right value is 0.6817316.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: LRN, case: [after_a_large_channel, local_response, many_channels], dtype: [float16, float32],
         direction: forward, symptom: [wrong, imprecise], max_error: 0.33}
      - {op: LRN, case: not_finite, dtype: float32, direction: forward, symptom: non-finite, max_share: 0.99}
    witness:
      op: LRN
      attrs: {size: 3, alpha: 1.0}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 3, 1, 1], values: [10000.0, 1.0, 1.0]}
      backward: false
    gives: 0.5946

  - reason: GroupNormalization runs as ONNX's function body, whose variance is E[x²] - E[x]² and cancels on a large
      mean.
    example: float32 GroupNormalization with num_groups 1, on X = [1000, 1001.1] of shape [1, 2], scale = [1, 1],
      bias = [1, 1], gives 0.1019 in Y; the right value is 1.653e-05.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: GroupNormalization, case: large_mean, dtype: [float32, float64], direction: forward, symptom:
         [non-finite, wrong], max_error: 940.0}
      - {op: GroupNormalization, case: [float64_statistics_of_a_large_mean, group_norm, large_mean], dtype:
         [float32, float64], direction: forward, symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.073}
    witness: {op: GroupNormalization, attrs: {num_groups: 1}, inputs: {X: {shape: [1, 2], values: [1000, 1001.1]},
       scale: {values: [1, 1]}, bias: {values: [1, 1]}}, dtypes: [float32], backward: false}
    gives: [0.1019, 1.898]

  - reason: In training mode, BatchNormalization writes running statistics that are not outputs of the graph over its
      inputs.
    example: "float32 BatchNormalization with training_mode 1, on X = [1] of shape [1, 1], scale = [1], B = [1],
      input_mean = [0], fails: input input_mean was modified."
    kind: undecided
    versions: ["1.19.2"]
    op: BatchNormalization
    case: running_statistics_unused
    dtype: float32
    direction: forward
    symptom: memory
    witness:
      op: BatchNormalization
      attrs: {training_mode: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1], values: [1.0]}
        scale: {values: [1.0]}
        B: {values: [1.0]}
        input_mean: {values: [0.0]}
        input_var: {values: [1.0]}
      outputs: [Y]
      backward: false

  - reason: BatchNormalization aborts on an input of one axis.
    example: float32 BatchNormalization, on X = [1], scale = [1], B = [1], input_mean = [0.41332], kills the process.
    kind: fault
    versions: ["1.19.2"]
    op: BatchNormalization
    case: one_axis
    dtype: float32
    direction: forward
    symptom: crash
    witness:
      op: BatchNormalization
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        scale: {values: [1.0]}
        B: {values: [1.0]}
        input_mean: {values: [0.41331997513771057]}
        input_var: {values: [2.53588604927063]}
      backward: false

  - reason: In float16 and float64, the gradients of LayerNormalization and of old Softmax expand into nodes of the
      wrong opset.
    example: float64 LayerNormalization, on X = [1], Scale = [1], B = [1], raises an error in its backward pass.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: LayerNormalization, dtype: [float16, float64], direction: backward, symptom: rejected}
      - {file: patterns/normalisation.yaml, case: residual_then_layer_normalisation, dtype: float16,
         direction: backward, symptom: rejected}
      - {op: Softmax, case: flattened, dtype: float64, direction: backward, symptom: rejected}
    witness:
      op: LayerNormalization
      dtypes: [float64]
      inputs:
        X: {values: [1.0]}
        Scale: {values: [1.0]}
        B: {values: [1.0]}
      backward:
        wrt: [X]
        upstream: {values: [1.0]}

  - reason: LayerNormalizationGrad does not take the bfloat16 statistics that `stash_type` asks for.
    example: float32 LayerNormalization with stash_type 16, on X = [1], Scale = [1], B = [1], raises an error in its
      backward pass.
    kind: fault
    versions: ["1.19.2"]
    op: LayerNormalization
    case: bfloat16_statistics
    dtype: [float16, float32, float64]
    direction: backward
    symptom: rejected
    witness:
      op: LayerNormalization
      attrs: {stash_type: bfloat16}
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        Scale: {values: [1.0]}
        B: {values: [1.0]}
      backward:
        wrt: [X]
        upstream: {values: [1.0]}

  - reason: The gradient of LayerNormalization reads a bias that is absent.
    example: float32 LayerNormalization, on X = [1], Scale = [1], raises an error in its backward pass.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    op: LayerNormalization
    case: no_bias
    dtype: [float16, float32, float64]
    direction: backward
    symptom: rejected
    witness:
      op: LayerNormalization
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        Scale: {values: [1.0]}
      backward:
        wrt: [X]
        upstream: {values: [1.0]}

  - reason: LRN takes only an odd size and an input of four axes.
    example: float32 LRN with size 1, on X = [1] of shape [1, 1, 1, 1, 1], raises an error.
    kind: deliberate
    versions: ["1.19.2"]
    checks:
      - {op: LRN, case: other_ranks, dtype: float32, direction: forward, symptom: rejected}
      - {op: LRN, case: windows, dtype: [float16, float32], direction: forward, symptom: rejected}
    witness:
      op: LRN
      attrs: {size: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1, 1], values: [1.0]}
      backward: false

  - reason: GroupNormalization runs as ONNX's function body, whose Reshape fails on an empty tensor.
    example: float32 GroupNormalization with num_groups 1, on X of shape [0, 1], scale = [1], bias = [1], raises an
      error.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: GroupNormalization, case: empty_batch, dtype: float32, direction: forward, symptom: rejected}
      - {op: GroupNormalization, case: groups_of_no_elements, dtype: float32, direction: forward,
         symptom: rejected}
    witness:
      op: GroupNormalization
      attrs: {num_groups: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [0, 1], values: []}
        scale: {values: [1.0]}
        bias: {values: [1.0]}
      backward: false
