format: 1
known:
  - reason: A Transpose between a per-axis DequantizeLinear and QuantizeLinear keeps the scales on the old axis.
    example: int8 DequantizeLinear+Transpose+QuantizeLinear, on x = [1, 1, 1, 1] of shape [2, 2], scale = [1, 1],
      zero = [1, 0], gives 1 in y; the right value is 0.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: DequantizeLinear+Transpose+QuantizeLinear, case: transpose_of_per_axis, direction: forward, symptom:
         wrong, max_error: 2.8}
    witness:
      dtypes: [int8]
      inputs:
        x: {shape: [2, 2], values: [1]}
        scale: {shape: [2], values: [1.0]}
        zero: {values: [1, 0]}
      graph:
        - {op: DequantizeLinear, in: [x, scale, zero], out: [real]}
        - {op: Transpose, in: [real], out: [moved]}
        - {op: QuantizeLinear, in: [moved, scale, zero], out: [y]}
    gives: 1.0

  - reason: A LeakyRelu between DequantizeLinear and QuantizeLinear is fused into a table whose entries are off by
      one.
    example: int8 DequantizeLinear+LeakyRelu+QuantizeLinear, on x = [1], x_scale = 1, y_scale = 1, zero = 61, gives
      61 in y; the right value is 60.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: DequantizeLinear+LeakyRelu+QuantizeLinear, case: around_one_operator, direction: forward, symptom:
         wrong, max_error: 0.25}
    witness:
      dtypes: [int8]
      inputs:
        x: {values: [1]}
        x_scale: {shape: [], values: [1.0]}
        y_scale: {shape: [], dtype: float32, values: [1.0]}
        zero: {shape: [], values: [61]}
      graph:
        - {op: DequantizeLinear, in: [x, x_scale, zero], out: [real]}
        - {op: LeakyRelu, in: [real], out: [result]}
        - {op: QuantizeLinear, in: [result, y_scale, zero], out: [y]}
    gives: 61.0

  - reason: A MaxPool between DequantizeLinear and QuantizeLinear is run on the integers, which is wrong for a
      negative scale.
    example: int8 DequantizeLinear+MaxPool+QuantizeLinear with kernel_shape [2, 2], on x = [1, 0, 1, 0] of shape [1,
      1, 2, 2], scale = -1, zero = 1, gives 1 in y; the right value is 0.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: DequantizeLinear+MaxPool+QuantizeLinear, case: around_a_pool, direction: forward, symptom: wrong,
         max_error: 18.0}
    witness:
      dtypes: [int8]
      inputs:
        x: {shape: [1, 1, 2, 2], values: [1, 0]}
        scale: {shape: [], values: [-1.0]}
        zero: {shape: [], values: [1]}
      graph:
        - {op: DequantizeLinear, in: [x, scale, zero], out: [real]}
        - {op: MaxPool, in: [real], out: [result], attrs: {kernel_shape: [2, 2]}}
        - {op: QuantizeLinear, in: [result, scale, zero], out: [y]}
    gives: 1.0

  - reason: MatMul and Add are fused as if the constant ran along the last axis, also where it is a column.
    example: float32 MatMul+Add, on x = [1, 1] of shape [2, 1], w = [1, 1] of shape [1, 2], b = [1, 0] of shape [2,
      1], gives 2 in y; the right value is 1.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: MatMul+Add, case: matmul_then_add, dtype: float32, direction: forward, symptom: wrong, max_error: 1.7}
    witness:
      dtypes: [float32]
      inputs:
        x: {shape: [2, 1], values: [1.0]}
        w: {shape: [1, 2], values: [1.0], const: true}
        b: {shape: [2, 1], values: [1.0, 0.0], const: true}
      graph:
        - {op: MatMul, in: [x, w], out: [product]}
        - {op: Add, in: [b, product], out: [y]}
      backward: false
    gives: [2.0, 1.0]

  - reason: A MatMul and a Mul by a float64 constant are fused with the wrong factor.
    example: float64 MatMul+Mul, on a = [1] of shape [1, 1], b = [1] of shape [1, 1], s = 0, gives 1 in y; the right
      value is 0.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: MatMul+Mul, case: scale_in_float64, dtype: float64, direction: forward, symptom: wrong, max_error: 3.5}
      - {op: com.microsoft.FusedMatMul, case: transposed_and_scaled, dtype: float64, direction: forward, symptom:
         wrong, max_error: 3.5}
    witness:
      dtypes: [float64]
      inputs:
        a: {shape: [1, 1], values: [1.0]}
        b: {shape: [1, 1], values: [1.0]}
        s: {shape: [], values: [0.0], const: true}
      graph:
        - {op: MatMul, in: [a, b], out: [product]}
        - {op: Mul, in: [product, s], out: [y]}
      backward: false
    gives: 1.0

  - reason: A fusion drops the axes that a constant of size 1 adds by broadcasting.
    example: 'float32 Div+Erf+Add+Mul+Mul, on x = [1], root = 1.414214, one = [1] of shape [1, 1], half = 0.5, fails:
      y: shape is [1], expected [1, 1].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Div+Erf+Add+Mul+Mul, case: nearly_gelu, dtype: float32, direction: forward, symptom: shape}
      - {op: MatMul+Mul, case: scale_that_adds_axes, dtype: float32, direction: forward, symptom: shape}
    witness:
      dtypes: [float32]
      inputs:
        x: {values: [1.0]}
        root: {shape: [], values: [1.41421356], const: true}
        one: {shape: [1, 1], values: [1.0], const: true}
        half: {shape: [], values: [0.5], const: true}
      graph:
        - {op: Div, in: [x, root], out: [a]}
        - {op: Erf, in: [a], out: [e]}
        - {op: Add, in: [e, one], out: [b]}
        - {op: Mul, in: [x, b], out: [c]}
        - {op: Mul, in: [c, half], out: [y]}
      backward: false

  - reason: A fusion removes a value that is also an output of the graph.
    example: 'float32 ReduceMean+Sub+Pow+ReduceMean+Add+Sqrt+Div+Mul+Add with axes [-1], axes [-1], on x = [1], power
      = 1, epsilon = 1, scale = [1], fails: centred: dtype is object, expected float32.'
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: ReduceMean+Sub+Pow+ReduceMean+Add+Sqrt+Div+Mul+Add, case: layer_normalisation_with_a_step_in_use,
         dtype: float32, direction: forward, symptom: dtype}
      - {op: Div+Erf+Add+Mul+Mul, case: spelled_gelu_erf_is_an_output, dtype: float32, direction: forward, symptom:
         dtype}
    witness:
      opset: 17
      dtypes: [float32]
      inputs:
        x: {values: [1.0]}
        power: {shape: [], values: [1.0], const: true}
        epsilon: {shape: [], values: [1.0], const: true}
        scale: {values: [1.0], const: true}
        bias: {values: [1.0], const: true}
      graph:
        - {op: ReduceMean, in: [x], out: [mean], attrs: {axes: [-1]}}
        - {op: Sub, in: [x, mean], out: [centred]}
        - {op: Pow, in: [centred, power], out: [squares]}
        - {op: ReduceMean, in: [squares], out: [variance], attrs: {axes: [-1]}}
        - {op: Add, in: [variance, epsilon], out: [padded]}
        - {op: Sqrt, in: [padded], out: [deviation]}
        - {op: Div, in: [centred, deviation], out: [standard]}
        - {op: Mul, in: [standard, scale], out: [scaled]}
        - {op: Add, in: [scaled, bias], out: [y]}
      outputs: [y, centred]
      backward: false

  - reason: LayerNormalization in float16 is refused where its scale is a constant.
    example: float16 LayerNormalization, on X = [1], Scale = [1], raises an error.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {case: layer_normalisation_with_a_step_in_use, dtype: float16, symptom: rejected}  # where it fuses them
      - {op: Add+LayerNormalization, case: [residual_in_use_after_layer_normalisation,
         residual_then_layer_normalisation], dtype: float16, symptom: rejected}
      - {op: com.microsoft.SkipLayerNormalization, case: ordinary, dtype: float16, direction: forward, symptom:
         rejected}
    witness:
      op: LayerNormalization
      dtypes: [float16]
      inputs:
        X: {values: [1.0]}
        Scale: {values: [1.0], const: true}
      backward: false

  - reason: RotaryEmbedding is refused where its tables are constants.
    example: float32 RotaryEmbedding, on X = [1, 1] of shape [1, 1, 1, 2], cos_cache = [1] of shape [1, 1, 1],
      sin_cache = [1] of shape [1, 1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: RotaryEmbedding+RotaryEmbedding+Attention, case: rotary_then_attention, symptom: rejected}
    witness:
      op: RotaryEmbedding
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 2], values: [1.0]}
        cos_cache: {shape: [1, 1, 1], values: [1.0], const: true}
        sin_cache: {shape: [1, 1, 1], values: [1.0], const: true}
      backward: false

  - reason: Gemm, and a MatMul and an Add that are fused into one, refuse some terms that broadcast.
    example: float32 MatMul+Add, on a = [1], b = [1], c = [1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: MatMul+Add, case: matmul_then_add, dtype: float32, symptom: rejected}
    witness:
      dtypes: [float32]
      inputs:
        a: {values: [1.0]}
        b: {values: [1.0], const: true}
        c: {shape: [2], values: [1.0], const: true}
      graph:
        - {op: MatMul, in: [a, b], out: [t1]}
        - {op: Add, in: [c, t1], out: [t2]}
      backward: false

  - reason: A float64 MatMul is fused with the Tanh after it, which is then left out.
    example: A product of 2 gives 2; the right value is 0.964.
    kind: fault
    versions: ["5.1.0"]
    gives: 2.0
    checks:
      - {op: MatMul+Tanh+MatMul, case: penalty_of_a_small_network, dtype: float64, symptom: wrong, max_error: 0.88}
    witness: {dtypes: [float64], inputs: {x: {values: [[1, 2]]}, w: {values: [[1], [0.5]]}}, graph: [{op: MatMul, in: [x, w], out: h}, {op: Tanh, in: h, out: y}], backward: false}
