known:
  - reason: Shrink computes in float32, so wider types lose digits.
    example: "int64 16777217 gives 16777216; the right value is 16777217."
    versions: ["1.32.0"]
    op: Shrink
    direction: forward
    checks:
      - dtype: float64
        case: [ordinary, attributes, hard, soft, bias_differs_from_threshold, at_the_threshold, non_finite, zeros, small, large]
      - {case: [shrink_int64, integer_limits], dtype: [int32, int64, uint32, uint64]}

  - reason: In float64, Gelu's tanh form runs ONNX's function body, whose constants are rounded to float32.
    example: "float64 1 gives 0.8411919857864306; the right value is 0.8411919906082768."
    versions: ["1.32.0"]
    dtype: float64
    checks:
      - {op: Gelu, case: [tanh, tanh_large, tanh_non_finite], direction: forward}
      - {op: Gelu, case: [tails, where_the_forms_differ], params: {approximate: tanh}, direction: forward}
      - {op: GeGLU, case: attributes}
      - {op: GeGLU, case: negative_gate, params: {approximate: tanh}}

  - reason: PRelu broadcasts X to the slope too, where only the slope may be broadcast.
    example: "X of shape [1] with a slope of shape [2] gives a result of shape [2]; it must be rejected."
    versions: ["1.32.0"]
    op: PRelu
    checks:
      - {case: prelu_slope_bigger}
      - {case: slope_does_not_fit, params: {slope: [[1, 2, 3]]}}

  - reason: The optimiser's fusion of Relu and Clip throws on a constant min that is float64 or an integer.
    example: "Clip(Relu(x), -1, 1) in float64 cannot be loaded; for x = 2 it is 1."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Relu+Clip
    case: [relu_clip_f64, relu_then_clip]
    dtype: [float64, int8, int32]
    direction: forward

  - reason: The optimiser takes a divisor that is merely close to √2 for Gelu's, and fuses the formula.
    example: "With 1.4142, float32 -1 gives -0.15865526; the right value is -0.15865293."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Div+Erf+Add+Mul+Mul
    case: nearly_gelu
    params: {root: 1.4142}
    direction: forward
