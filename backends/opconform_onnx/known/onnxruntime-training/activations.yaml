format: 1
known:
  - reason: The gradient of Dropout scales by 1 / (1 - ratio) at inference too, where the forward pass does not.
    example: float32 Dropout, on data = 1, gives 2 in grad(data); the right value is 1.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: Dropout, case: [edge_values, ordinary, ratio_as_an_attribute, ratio_is_ignored_at_inference, shapes,
         unary], dtype: [float16, float32, float64], direction: backward, symptom: wrong, max_error: 4.5}
      - {file: patterns/activations.yaml, case: dropout_between, dtype: float32, direction: backward,
         symptom: wrong, max_error: 1.5}
    witness:
      op: Dropout
      dtypes: [float32]
      inputs:
        data: {shape: [], values: [1.0]}
      backward:
        upstream: {values: [1.0]}
    gives: 2.0

  - reason: The gradient of Gelu is that of the exact form, whatever `approximate` says.
    example: float32 Gelu with approximate tanh, on X = [-2], gives -0.0852318 in grad(X); the right value is -0.0860993.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    checks:
      - {op: GeGLU, case: [attributes, large, negative_gate], dtype: [float16, float32, float64],
         symptom: [wrong, imprecise], max_error: 0.82, max_share: 0.74}
      - {op: Gelu, dtype: [float16, float32, float64], symptom: [wrong, imprecise], max_error: 7.9,
         max_share: 0.86}
      - {file: patterns/activations.yaml, case: bias_then_gelu, dtype: [float16, float32], direction: backward,
         symptom: imprecise, max_error: 0.04}
    witness:
      op: Gelu
      attrs: {approximate: tanh}
      dtypes: [float32]
      inputs:
        X: {values: [-2.0]}
      backward:
        upstream: {values: [1.0]}
    gives: -0.085232

  - reason: In float16, Clip takes an absent limit for 0.
    example: float16 Clip, on input = [1], gives 0 in output; the right value is 1.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    op: Clip
    case: [no_limits, non_finite_without_max, only_max, only_min]
    dtype: float16
    direction: forward
    symptom: wrong
    max_error: 1.5
    witness:
      op: Clip
      dtypes: [float16]
      inputs:
        input: {values: [1.0]}
      backward: false
    gives: 0.0

  - reason: The gradient of LeakyRelu goes by the sign of the output, which a negative alpha turns around.
    example: float32 LeakyRelu with alpha -1, on X = [-1], gives 1 in grad(X); the right value is -1.
    kind: fault
    versions: ["1.19.2"]
    op: LeakyRelu
    case: attributes
    dtype: [float16, float32]
    direction: backward
    symptom: wrong
    max_error: 4.5
    max_share: 0.84
    witness:
      op: LeakyRelu
      attrs: {alpha: -1.0}
      dtypes: [float32]
      inputs:
        X: {values: [-1.0]}
      backward:
        upstream: {values: [1.0]}
    gives: 1.0

  - reason: PRelu multiplies both branches by a mask, so an infinity gives NaN.
    example: float32 PRelu, on X = [inf, inf], slope = [1], gives nan in Y; the right value is inf.
    kind: fault
    versions: ["1.19.2"]
    op: PRelu
    case: [non_finite, non_finite_slope]
    dtype: [float16, float32]
    direction: forward
    symptom: non-finite
    max_share: 0.37
    witness:
      op: PRelu
      dtypes: [float32]
      inputs:
        X: {shape: [2], values: [.inf]}
        slope: {values: [1.0]}
      backward: false
    gives: .nan

  - reason: In float64, FastGelu's decomposition runs ONNX's function body for Gelu, whose constants are rounded to
      float32.
    example: float64 com.microsoft.FastGelu, on X = [1], gives 0.841191986 in Y; the right value is 0.841191991.
    kind: undecided
    versions: ["1.19.2"]
    checks:
      - {op: com.microsoft.FastGelu, case: ordinary, dtype: float64, direction: forward, symptom: imprecise,
         max_error: 1.5e-07}
    witness: {op: com.microsoft.FastGelu, dtypes: [float64], inputs: {X: {values: [1]}}}
    gives: 0.8412
