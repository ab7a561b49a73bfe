format: 1
known:
  - reason: The optimiser turns (1/d)·x into x/d for integers too, where 1/d is truncated.
    example: int64 Div + Mul, on a = 1, b = [2], c = [2], gives 1 in t2; the right value is 0.
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    file: patterns/elementwise.yaml
    case: [divmul_int, reciprocal_times]
    dtype: [int32, int64]
    direction: forward
    symptom: wrong
    max_error: 4.5
    witness:
      dtypes: [int64]
      inputs:
        a: {shape: [], values: [1], const: true}
        b: {values: [2]}
        c: {values: [2]}
      graph:
        - {op: Div, in: [a, b], out: [t1]}
        - {op: Mul, in: [t1, c], out: [t2]}
    gives: 1.0

  - reason: The optimiser fuses Add and LayerNormalization into a kernel for the last axis without looking at `axis`.
    example: float32 Add + LayerNormalization with axis 1, epsilon 0.25, on x of shape [2, 8, 8], skip of shape [2, 8,
      8], scale of shape [8], bias of shape [8], gives -1.086923 in y; the right value is -0.940501.
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    checks:
      - {case: residual_then_layer_normalisation_over_two_axes, file: patterns/normalisation.yaml, dtype: float32,
         direction: forward, symptom: wrong, max_error: 4.6}
    witness:
      dtypes: [float32]
      inputs:
        x: {shape: [2, 8, 8], values: [0.082, 1.1, 0.81, -0.94, -0.92, 1.3, 0.13]}
        skip: {shape: [2, 8, 8], values: [-2.5, -0.1, -1.2, 2.6, 0.39, 0.77, -1.2]}
        scale: {shape: [8], values: [-0.25, 0.6, -0.11, -0.47, 0.84, -0.35, -0.29], const: true}
        bias: {shape: [8], values: [0.55, 1.2, 0.69, 0.33, -0.73, 1.2, 0.41], const: true}
      graph:
        - {op: Add, in: [x, skip], out: [total]}
        - {op: LayerNormalization, in: [total, scale, bias], out: [y], attrs: {axis: 1, epsilon: 0.25}}
      backward: false
    gives: [-1.0869, -0.86346, 0.52777, 0.55826, 0.90285]

  - reason: The optimiser drops a Relu before QuantizeLinear by the zero point alone, which is wrong for a negative
      scale.
    example: int8 Relu+QuantizeLinear, on x = [-120], scale = -1, zero = -128, gives -8 in y; the right value is
      -128.
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/quantisation.yaml
    case: relu_before_quantising
    dtype: [int8, uint8]
    direction: forward
    symptom: wrong
    max_error: 150.0
    max_share: 0.68
    witness: {dtypes: [int8], inputs: {x: {dtype: float32, values: [-120]}, scale: {shape: [], dtype: float32,
       values: [-1]}, zero: {shape: [], values: [-128], const: true}}, graph: [{op: Relu, in: [x], out: [t]}, {op:
       QuantizeLinear, in: [t, scale, zero], out: [y]}]}
    gives: -8.0

  - reason: When the optimiser folds a Transpose into MatMul, the transposition is lost if the other operand is a
      vector.
    example: float32 Transpose + MatMul, on a = [1, 0, 1, 0] of shape [2, 2], b = [1, 1], gives 1 in t2; the right value
      is 0.
    kind: fault
    ordinary: true
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    checks:
      - {case: transpose_and_a_vector, file: patterns/linear.yaml, dtype: float32, direction: forward, symptom:
         wrong, max_error: 16.0}
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [2, 2], values: [1.0, 0.0]}
        b: {shape: [2], values: [1.0]}
      graph:
        - {op: Transpose, in: [a], out: [t1]}
        - {op: MatMul, in: [t1, b], out: [t2]}
      backward: false
    gives: 1.0

  - reason: Two Casts in a row are merged, though the first one truncates.
    example: float32 Cast + Cast with to 6, to 9, on a = [-0.97], gives True in t2; the right value is False.
    kind: fault
    versions: ["1.19.2"]
    file: patterns/elementwise.yaml
    case: cast_chain
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 1.5
    max_share: 0.69
    witness:
      dtypes: [float32]
      inputs:
        a: {values: [-0.97]}
      graph:
        - {op: Cast, in: [a], out: [t1], attrs: {to: int32}}
        - {op: Cast, in: [t1], out: [t2], attrs: {to: bool}}
    gives: 1.0

  - reason: The optimiser fuses a written-out normalisation without looking at the exponent of its Pow.
    example: float32 Pow + ReduceMean + Add + Sqrt + Div with axes [-1], on a = [1], b = 1, c = 1, d = [1], gives
      0.999995 in t6; the right value is 0.7071068.
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    checks:
      - {case: rms_normalisation_written_out, file: patterns/normalisation.yaml, dtype: float32, direction: forward,
         symptom: wrong, max_error: 3.8}
      - {case: layer_normalisation_written_out, file: patterns/normalisation.yaml, dtype: float32, direction:
         forward, symptom: wrong, max_error: 3.2}
    witness:
      opset: 17
      dtypes: [float32]
      inputs:
        a: {values: [1.0]}
        b: {shape: [], values: [1.0]}
        c: {shape: [], values: [1.0]}
        d: {values: [1.0]}
      graph:
        - {op: Pow, in: [a, b], out: [t1]}
        - {op: ReduceMean, in: [t1], out: [t2], attrs: {axes: [-1]}}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Sqrt, in: [t3], out: [t4]}
        - {op: Div, in: [a, t4], out: [t5]}
        - {op: Mul, in: [t5, d], out: [t6]}
      backward: false
    gives: 0.99999

  - reason: The optimiser turns a Gather of a Range into a Slice, which reads negative bounds in another way.
    example: float32 Range + Gather, on a = -1, b = 1, c = 1, d = [1], gives t2 the shape [1]; the right one is [2].
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/indexing.yaml
    case: gather_of_a_range
    dtype: float32
    direction: forward
    symptom: shape
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [], values: [-1]}
        b: {shape: [], values: [1]}
        c: {shape: [], dtype: int64, values: [1]}
        d: {values: [1.0]}
      graph:
        - {op: Range, in: [a, b, c], out: [t1]}
        - {op: Gather, in: [d, t1], out: [t2]}
      backward: false

  - reason: The optimiser fuses a scaled MatMulInteger without the axes that the scale adds.
    example: int8 MatMulInteger + Cast + Mul + Mul with to 1, on a = [1], b = [1], c = 1, d = [1], gives t4 the shape [];
      the right one is [1].
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/found.yaml
    case: scale_of_an_integer_product_adds_an_axis
    dtype: int8
    direction: forward
    symptom: shape
    witness:
      dtypes: [int8]
      inputs:
        a: {dtype: uint8, values: [1]}
        b: {values: [1]}
        c: {shape: [], values: [1.0]}
        d: {dtype: float32, values: [1.0]}
      graph:
        - {op: MatMulInteger, in: [a, b], out: [t1]}
        - {op: Cast, in: [t1], out: [t2], attrs: {to: float32}}
        - {op: Mul, in: [c, d], out: [t3]}
        - {op: Mul, in: [t2, t3], out: [t4]}
      backward: false

  - reason: The optimiser drops an Expand of an axis of 1 to 0, as if it changed nothing.
    example: float32 Neg + Expand + Neg, on a = [1], b = [0], gives t3 the shape [1]; the right one is [0].
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    file: patterns/found.yaml
    case: expand_one_to
    dtype: float32
    direction: forward
    symptom: shape
    witness:
      dtypes: [float32]
      inputs:
        a: {values: [1.0]}
        b: {values: [0], const: true}
      graph:
        - {op: Neg, in: [a], out: [t1]}
        - {op: Expand, in: [t1, b], out: [t2]}
        - {op: Neg, in: [t2], out: [t3]}
      backward: false

  - reason: The optimiser turns (1/d)·x into x/d without the axes that the constant 1 adds.
    example: float32 Div + Mul, on a = [1] of shape [1, 1], b = [1], c = [1], gives t2 the shape [1]; the right one is
      [1, 1].
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    file: patterns/elementwise.yaml
    case: reciprocal_adds_axes
    dtype: float32
    direction: forward
    symptom: shape
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [1, 1], values: [1.0], const: true}
        b: {values: [1.0]}
        c: {values: [1.0]}
      graph:
        - {op: Div, in: [a, b], out: [t1]}
        - {op: Mul, in: [t1, c], out: [t2]}
      backward: false

  - reason: The optimiser folds a scale into MatMul without the axes that the scale adds.
    example: float32 MatMul + Mul, on a = [1], b = [1], c = [1], gives t2 the shape []; the right one is [1].
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/linear.yaml
    case: scale_that_adds_axes
    dtype: float32
    direction: forward
    symptom: shape
    witness:
      dtypes: [float32]
      inputs:
        a: {values: [1.0]}
        b: {values: [1.0]}
        c: {values: [1.0], const: true}
      graph:
        - {op: MatMul, in: [a, b], out: [t1]}
        - {op: Mul, in: [t1, c], out: [t2]}
      backward: false

  - reason: The optimiser's fusion of Relu and Clip throws on a constant min that is float64 or an integer.
    example: float64 Relu + Clip, on a = [1], b = 1, raises an error.
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    file: patterns/activations.yaml
    case: [relu_clip_f64, relu_then_clip]
    dtype: [float64, int32, int8]
    direction: forward
    symptom: rejected
    witness:
      dtypes: [float64]
      inputs:
        a: {values: [1.0]}
        b: {shape: [], values: [1.0], const: true}
      graph:
        - {op: Relu, in: [a], out: [t1]}
        - {op: Clip, in: [t1, b], out: [t2]}
      backward: false

  - reason: The optimiser fails an internal check when it drops a Clip before QuantizeLinear.
    example: int8 Clip + QuantizeLinear, on a = [1], b = 0, c = 1, d = -128, raises an error.
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/quantisation.yaml
    case: clip_before_quantising
    dtype: [int8, uint8]
    direction: forward
    symptom: rejected
    witness:
      dtypes: [int8]
      inputs:
        a: {values: [1.0]}
        b: {shape: [], dtype: float32, values: [0.0], const: true}
        c: {shape: [], dtype: float32, values: [1.0], const: true}
        d: {shape: [], values: [-128], const: true}
      graph:
        - {op: Clip, in: [a, b], out: [t1]}
        - {op: QuantizeLinear, in: [t1, c, d], out: [t2]}

  - reason: The optimiser moves a Transpose through Pad as if pads covered every axis, ignoring the axes input.
    example: float32 Transpose + Pad + Transpose with perm [1, 2, 0], on a = [1, 1] of shape [1, 1, 2], b = [1, 1], c =
      [1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    file: patterns/shape.yaml
    case: transposes_around_padded_axes
    dtype: float32
    direction: forward
    symptom: rejected
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [1, 1, 2], values: [1.0]}
        b: {values: [1, 1], const: true}
        c: {values: [1], const: true}
      graph:
        - {op: Transpose, in: [a], out: [t1], attrs: {perm: [1, 2, 0]}}
        - {op: Pad, in: [t1, b, "", c], out: [t2]}
        - {op: Transpose, in: [t2], out: [t3]}
      backward: false

  - reason: The optimiser loses x when it rewrites (1/d)·x and x comes from a Cast that it also removes.
    example: float32 Cast + Div + Mul with to 1, on x = [1], o = 1, d = [1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    backend: ["onnxruntime-training:optimize=basic", "onnxruntime-training:optimize=all"]
    file: patterns/elementwise.yaml
    case: cast_divmul
    dtype: float32
    direction: forward
    symptom: rejected
    witness:
      dtypes: [float32]
      inputs:
        x: {values: [1.0]}
        o: {shape: [], values: [1.0], const: true}
        d: {values: [1.0]}
      graph:
        - {op: Cast, in: [x], out: [m], attrs: {to: float32}}
        - {op: Div, in: [o, d], out: [r]}
        - {op: Mul, in: [r, m], out: [y]}
      backward: false

  - reason: The optimiser fuses Add and LayerNormalization though the scale has two axes, which the fused kernel
      refuses.
    example: float32 Add + LayerNormalization, on a = [1] of shape [1, 1, 1], b = [1] of shape [1, 1, 1], c = [1] of
      shape [1, 1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/normalisation.yaml
    case: residual_then_layer_normalisation
    dtype: float32
    direction: forward
    symptom: rejected
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [1, 1, 1], values: [1.0]}
        b: {shape: [1, 1, 1], values: [1.0]}
        c: {shape: [1, 1], values: [1.0]}
      graph:
        - {op: Add, in: [a, b], out: [t1]}
        - {op: LayerNormalization, in: [t1, c], out: [t2]}
      backward: false

  - reason: The optimiser fuses a quantised AveragePool whose scale is a vector of one, which the fused operator then
      refuses.
    example: int8 DequantizeLinear + AveragePool + QuantizeLinear with kernel_shape [1, 1], on x = [1] of shape [1, 1, 1,
      1], scale = [1], zero = [1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/found.yaml
    case: pool_of_one_quantised_channel
    dtype: int8
    direction: forward
    symptom: rejected
    witness:
      dtypes: [int8]
      inputs:
        x: {shape: [1, 1, 1, 1], values: [1]}
        scale: {values: [1.0]}
        zero: {values: [1]}
      graph:
        - {op: DequantizeLinear, in: [x, scale], out: [real]}
        - {op: AveragePool, in: [real], out: [mean], attrs: {kernel_shape: [1, 1]}}
        - {op: QuantizeLinear, in: [mean, scale, zero], out: [y]}

  - reason: The optimiser takes a divisor that is merely close to √2 for Gelu's, and fuses the formula.
    example: float32 Div + Erf + Add + Mul + Mul, on a = [1], b = 1.4142, c = 1, d = 0.5, gives 0.8413447 in t5; the
      right value is 0.8413471.
    kind: undecided
    versions: ["1.19.2"]
    backend: "onnxruntime-training:optimize=all"
    file: patterns/activations.yaml
    case: nearly_gelu
    dtype: float32
    direction: forward
    symptom: imprecise
    max_error: 7.1e-05
    witness:
      dtypes: [float32]
      inputs:
        a: {values: [1.0]}
        b: {shape: [], values: [1.4142], const: true}
        c: {shape: [], values: [1.0], const: true}
        d: {shape: [], values: [0.5], const: true}
      graph:
        - {op: Div, in: [a, b], out: [t1]}
        - {op: Erf, in: [t1], out: [t2]}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Mul, in: [a, t3], out: [t4]}
        - {op: Mul, in: [t4, d], out: [t5]}
      backward: false
    gives: 0.84134
