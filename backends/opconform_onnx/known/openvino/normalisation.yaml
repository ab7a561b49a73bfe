format: 1
known:
  - reason: MeanVarianceNormalization ignores its attribute epsilon.
    example: float32 MeanVarianceNormalization with epsilon 0.25, on X = [1, 0] of shape [2, 1, 1, 1], gives 1 in Y;
      the right value is 0.6666667.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: MeanVarianceNormalization, case: with_epsilon, symptom: wrong, max_error: 1.5}
      - {op: MeanVarianceNormalization, case: with_epsilon, dtype: float16, symptom: non-finite}
    witness:
      op: MeanVarianceNormalization
      attrs: {epsilon: 0.25}
      opset: 29
      dtypes: [float32]
      inputs:
        X: {shape: [2, 1, 1, 1], values: [1.0, 0.0]}
      backward: false
    gives: [1.0, -1.0]

  - reason: LpNormalization adds a constant under the root, which spoils rows of small numbers.
    example: float32 LpNormalization, on input = [-1e-15], gives -2.896e-12 in output; the right value is -1.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: LpNormalization, case: [each_axis, magnitudes, other_rows], dtype: [bfloat16, float32], symptom:
         [wrong, imprecise], max_error: 3.3}
    witness:
      op: LpNormalization
      dtypes: [float32]
      inputs:
        input: {values: [-1e-15]}
      backward: false
    gives: -2.896e-12

  - reason: GroupNormalization ignores a stash_type of float64.
    example: float32 GroupNormalization with num_groups 2, stash_type 11, on X = [99999.88, 99999.62, 99999.88,
      99999.62] of shape [1, 2, 2], scale = [0.5772253, 1.228011], bias = [-1.220208, -0.6806354], gives 0.5093 in
      Y; the right value is 0.547.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: GroupNormalization, case: float64_statistics_of_a_large_mean, dtype: float32, symptom: [wrong,
         imprecise], max_error: 0.1, max_share: 0.43}
      - {op: GroupNormalization, case: float64_statistics, dtype: float32, direction: forward, symptom: imprecise,
         max_error: 2.2e-07}
    witness:
      op: GroupNormalization
      attrs: {num_groups: 2, stash_type: float64}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 2], values: [99999.875, 99999.6171875]}
        scale: {values: [0.5772252678871155, 1.228011131286621]}
        bias: {values: [-1.2202078104019165, -0.680635392665863]}
      backward: false
    gives: [0.5093, -0.6609, -1.945, -1.814]

  - reason: Exp, and what is built on it, turns NaN into a number or an infinity.
    example: float32 Exp, on input = [NaN, 1], gives infinity in output; the right value is NaN.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Exp, case: non_finite, direction: forward, symptom: non-finite, max_share: 0.19}
      - {op: LogSoftmax, case: [infinity, nan, wholly_masked], symptom: non-finite}
      - {op: ReduceLogSumExp, case: nan, dtype: [float16, float32], symptom: non-finite}
      - {op: Log+Exp, case: inverse_pair, direction: forward, symptom: non-finite, max_share: 0.46}
      - {op: Softmax, case: nan, dtype: [float16, float32], direction: forward, symptom: non-finite}
      - {op: Celu, case: non_finite, dtype: float32, direction: forward, symptom: non-finite, max_share: 0.17}
    witness: {op: Exp, inputs: {input: {values: [.nan, 1]}}, dtypes: [float32], backward: false}
    gives: .inf

  - reason: The normalisations and Attention refuse some scales and masks that broadcast, or that have another
      dtype.
    example: float32 BatchNormalization, on X = [1], scale = [1], B = [1], input_mean = [1], raises an error.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Attention, case: mask_broadcasts, dtype: float32, symptom: rejected}
      - {op: BatchNormalization, case: one_axis, dtype: float32, symptom: rejected}
      - {op: LayerNormalization, case: [broadcast_scale, scale_per_sample], symptom: rejected}
      - {op: RMSNormalization, case: scale_of_another_dtype, dtype: [bfloat16, float16], symptom: rejected}
      - {op: Add+LayerNormalization, case: residual_then_layer_normalisation_over_two_axes, symptom: rejected}
    witness:
      op: BatchNormalization
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        scale: {values: [1.0]}
        B: {values: [1.0]}
        input_mean: {values: [1.0]}
        input_var: {values: [1.0]}
      backward: false
