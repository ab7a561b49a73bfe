known:
  - reason: The optimiser puts a quantise and dequantise pair after a Transpose of dequantised int8, and its types do not agree.
    example: "Transpose(DequantizeLinear(x, 0.5, 1)) on int8 cannot be loaded; for x = [3] it is [1]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: DequantizeLinear+Transpose
    case: dequantise_then_transpose
    dtype: int8
    symptom: rejected
    witness:
      dtypes: [int8]
      inputs:
        a: {values: [1]}
        b: {shape: [], values: [1], const: true}
        c: {shape: [], values: [1], const: true}
      graph:
        - {op: DequantizeLinear, in: [a, b, c], out: [t1]}
        - {op: Transpose, in: [t1], out: [t2]}

  - reason: The pair that the optimiser puts beside a Transpose gives the scale's dtype, which from opset 23 need not be the tensor's.
    example: "QuantizeLinear(Transpose(x), 2) with float32 x and a float16 scale cannot be loaded; for x = [4] it is [2]."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    symptom: rejected
    checks:
      - {op: DequantizeLinear+Transpose, case: dequantise_to_another_dtype_then_transpose}
      - {op: Transpose+QuantizeLinear, case: transpose_then_quantise_by_another_dtype}
    witness:
      opset: 23
      dtypes: [float32]
      inputs: {a: {values: [1]}, b: {shape: [], dtype: float16, values: [1], const: true}}
      graph:
        - {op: Transpose, in: [a], out: [t1]}
        - {op: QuantizeLinear, in: [t1, b], out: [t2]}

  - reason: The optimiser drops a dequantise and quantise pair with equal parameters, though a Transpose between them changes their axis.
    example: "With zero points [5, 0] and a Transpose by [1, 2, 0] between the two, the 30 of [[[10, 20], [30, 40]]] stays 30; the right value is 35."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: DequantizeLinear+Transpose+QuantizeLinear+Transpose
    case: transpose_between_quantised_axes
    symptom: wrong
    max_error: 0.25
    max_share: 0.8
    witness:
      dtypes: [int8]
      inputs: {a: {shape: [1, 2, 2], values: [1]}, b: {shape: [2], values: [1]}, c: {values: [1, 0]}}
      graph:
        - {op: DequantizeLinear, in: [a, b, c], out: [t1]}
        - {op: Transpose, in: [t1], out: [t2], attrs: {perm: [1, 2, 0]}}
        - {op: QuantizeLinear, in: [t2, b, c], out: [t3]}
        - {op: Transpose, in: [t3], out: [t4]}
    gives: 1

  - reason: The optimiser fuses a quantised AveragePool whose scale is a vector of one, which the fused operator then refuses.
    example: "Dequantising, pooling and quantising [2, 6] with a scale of [1.0] cannot be loaded; the right value is [4]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: DequantizeLinear+AveragePool+QuantizeLinear
    case: pool_of_one_quantised_channel
    symptom: rejected
    witness:
      dtypes: [int8]
      inputs: {a: {shape: [1, 1, 1, 1], values: [1]}, b: {values: [1]}, c: {values: [1]}}
      graph:
        - {op: DequantizeLinear, in: [a, b], out: [t1]}
        - {op: AveragePool, in: [t1], out: [t2], attrs: {kernel_shape: [1, 1]}}
        - {op: QuantizeLinear, in: [t2, b, c], out: [t3]}

  - reason: The optimiser drops an Expand of an axis of 1 to 0, as if it changed nothing.
    example: "-Expand(|x|, [0]) with x of shape [1] has shape [1]; the right shape is [0]."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Abs+Expand+Neg
    case: expand_one_to
    params: {size: 0}
    symptom: shape
    witness:
      dtypes: [float32]
      inputs: {a: {values: [1]}, b: {values: [0], const: true}}
      graph:
        - {op: Neg, in: [a], out: [t1]}
        - {op: Expand, in: [t1, b], out: [t2]}
        - {op: Neg, in: [t2], out: [t3]}
      backward: false

  - reason: The optimiser fuses a scaled MatMulInteger without the axes that the scale adds.
    example: "A vector times a matrix, with a scale of shape [1, 1], has one axis; the right shape is [1, 1]."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: DynamicQuantizeLinear+MatMulInteger+Cast+Mul+Mul
    case: scale_of_an_integer_product_adds_an_axis
    symptom: shape
    witness:
      dtypes: [int8]
      inputs:
        a: {dtype: uint8, values: [1]}
        b: {shape: [1, 1], values: [1]}
        c: {shape: [], values: [1]}
        d: {shape: [1, 1], dtype: float32, values: [1]}
      graph:
        - {op: MatMulInteger, in: [a, b], out: [t1]}
        - {op: Cast, in: [t1], out: [t2], attrs: {to: float32}}
        - {op: Mul, in: [c, d], out: [t3]}
        - {op: Mul, in: [t2, t3], out: [t4]}
      backward: false

  - reason: The optimiser fuses a written-out layer normalisation without looking at the order of its Sub.
    example: "With mean - x, a scale of 1 and a bias of 0, x = [1, -1] gives [1, -1]; the right value is [-1, 1]."
    kind: fault
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: ReduceMean+Sub+Pow+ReduceMean+Add+Sqrt+Div+Mul+Add
    case: layer_norm_of_a_difference
    params: {left: mean}
    symptom: wrong
    max_error: 13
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
        - {op: Sub, in: [t1, a], out: [t2]}
        - {op: Pow, in: [t2, b], out: [t3]}
        - {op: ReduceMean, in: [t3], out: [t4], attrs: {axes: [-1]}}
        - {op: Add, in: [t4, c], out: [t5]}
        - {op: Sqrt, in: [t5], out: [t6]}
        - {op: Div, in: [t2, t6], out: [t7]}
        - {op: Mul, in: [t7, d], out: [t8]}
        - {op: Add, in: [t8, e], out: [t9]}
      backward: false
    gives: [1.447214, 0.5527864]

  - reason: In training mode, BatchNormalization writes running statistics that are not outputs of the graph over its inputs.
    example: "With only Y fetched, the caller's input_mean and input_var change; they must stay as they are."
    kind: deliberate
    versions: ["1.32.0"]
    op: BatchNormalization
    case: running_statistics_unused
    symptom: memory
    witness:
      op: BatchNormalization
      attrs: {training_mode: 1}
      dtypes: [float32]
      inputs:
        X: {values: [1]}
        scale: {values: [1]}
        B: {values: [1]}
        input_mean: {values: [1]}
        input_var: {values: [1]}
      outputs: [Y]
      backward: false

  - reason: In float64, SoftmaxCrossEntropyLoss gives a finite loss for scores that hold NaN.
    example: "Scores [1, NaN] with label 0 give -46.05; the right value is NaN."
    kind: fault
    versions: ["1.32.0"]
    op: SoftmaxCrossEntropyLoss
    case: nan_beside_the_label
    dtype: float64
    symptom: non-finite
    witness:
      op: SoftmaxCrossEntropyLoss
      dtypes: [float64]
      inputs: {scores: {shape: [1, 2], values: [1, .nan]}, labels: {values: [0]}}
      backward: false
    gives: -46.051702

  - reason: Antialiased cubic Resize of int8 turns negative results into 0.
    example: "int8 [-30] resized to two elements gives [0, 0]; the right value is [-30, -30]."
    kind: fault
    versions: ["1.32.0"]
    op: Resize
    case: antialiased_cubic_below_zero
    dtype: int8
    symptom: wrong
    max_error: 1.5
    witness:
      op: Resize
      attrs: {mode: cubic, antialias: 1}
      dtypes: [int8]
      inputs: {X: {shape: [1, 1, 1, 1], values: [-3]}, sizes: {values: [1, 1, 1, 2]}}
    gives: 0

  - reason: RNN's activation Softplus overflows where exp(x) does.
    example: "A sum of 200 gives inf; the right value is 200."
    kind: fault
    versions: ["1.32.0"]
    op: RNN
    case: softplus_of_a_large_state
    symptom: non-finite
    witness:
      op: RNN
      attrs: {hidden_size: 1, activations: [Softplus]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [200]}
        W: {shape: [1, 1, 1], values: [1]}
        R: {shape: [1, 1, 1], values: [1]}
      backward: false
    gives: .inf

  - reason: Cast rejects saturate=0 for types other than the 8-bit floats, where the specification says only that it does not apply.
    example: "Cast(x, to=float64, saturate=0) cannot be loaded; for x = 1 it is 1."
    kind: fault
    versions: ["1.32.0"]
    op: Cast
    case: saturate_has_no_effect
    symptom: rejected
    witness:
      op: Cast
      attrs: {to: float64, saturate: 0}
      dtypes: [float32]
      inputs: {input: {values: [1]}}
      backward: false
