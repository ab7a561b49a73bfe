known:
  - reason: Shrink computes in float32, so wider types lose digits.
    example: "int64 16777217 gives 16777216; the right value is 16777217."
    kind: fault
    versions: ["1.32.0"]
    op: Shrink
    direction: forward
    checks:
      - {case: [ordinary, attributes, hard, soft, bias_differs_from_threshold, at_the_threshold, non_finite, zeros,
         small, large], dtype: float64, symptom: [non-finite, wrong, imprecise], max_error: 11, max_share: 0.28}
      - {case: [shrink_int64, integer_limits], dtype: [int32, int64, uint32, uint64], symptom: [wrong, imprecise],
         max_error: 30, max_share: 0.37}
    witness: {op: Shrink, dtypes: [int64], inputs: {input: {values: [16777217]}}}
    gives: 16777216

  - reason: In float64, Gelu's tanh form runs ONNX's function body, whose constants are rounded to float32.
    example: "float64 1 gives 0.8411919857864306; the right value is 0.8411919906082768."
    kind: undecided
    versions: ["1.32.0"]
    dtype: float64
    symptom: imprecise
    max_error: 9.2e-7
    checks:
      - {op: Gelu, case: [tanh, tanh_form, tanh_large, tanh_non_finite], direction: forward}
      - {op: Gelu, case: [tails, where_the_forms_differ], params: {approximate: tanh}, direction: forward}
      - {op: GeGLU, case: attributes}
      - {op: com.microsoft.FastGelu, case: ordinary, symptom: imprecise, max_error: 1.0e-5}
      - {op: GeGLU, case: negative_gate, params: {approximate: tanh}}
    witness: {op: Gelu, attrs: {approximate: tanh}, dtypes: [float64], inputs: {X: {values: [1]}}, backward: false}
    gives: 0.84119199

  - reason: PRelu broadcasts X to the slope too, where only the slope may be broadcast.
    example: "X of shape [1] with a slope of shape [2] gives a result of shape [2]; it must be rejected."
    kind: undecided
    versions: ["1.32.0"]
    op: PRelu
    symptom: accepted
    checks:
      - {case: prelu_slope_bigger}
      - {case: slope_does_not_fit, params: {slope: [[1, 2, 3]]}}
    witness: {op: PRelu, dtypes: [float32], inputs: {X: {values: [1]}, slope: {values: [1, 2]}}, raises: true}

  - reason: The optimiser's fusion of Relu and Clip throws on a constant min that is float64 or an integer.
    example: "Clip(Relu(x), -1, 1) in float64 cannot be loaded; for x = 2 it is 1."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Relu+Clip
    case: [relu_clip_f64, relu_then_clip]
    dtype: [float64, int8, int32]
    direction: forward
    symptom: rejected
    witness:
      dtypes: [float64]
      inputs: {a: {values: [1]}, b: {shape: [], values: [1], const: true}}
      graph:
        - {op: Relu, in: [a], out: [t1]}
        - {op: Clip, in: [t1, b], out: [t2]}
      backward: false

  - reason: The optimiser takes a divisor that is merely close to √2 for Gelu's, and fuses the formula.
    example: "With 1.4142, float32 -1 gives -0.15865526; the right value is -0.15865293."
    kind: deliberate
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Div+Erf+Add+Mul+Mul
    case: nearly_gelu
    params: {root: 1.4142}
    direction: forward
    symptom: imprecise
    max_error: 8.6e-5
    witness:
      dtypes: [float32]
      inputs:
        a: {values: [1]}
        b: {shape: [], values: [1.4142], const: true}
        c: {shape: [], values: [1], const: true}
        d: {shape: [], values: [0.5], const: true}
      graph:
        - {op: Div, in: [a, b], out: [t1]}
        - {op: Erf, in: [t1], out: [t2]}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Mul, in: [a, t3], out: [t4]}
        - {op: Mul, in: [t4, d], out: [t5]}
      backward: false
    gives: 0.8413447
