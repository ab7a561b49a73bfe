known:
  - reason: The optimiser puts a quantise and dequantise pair after a Transpose of dequantised int8, and its types do not agree.
    example: "Transpose(DequantizeLinear(x, 0.5, 1)) on int8 cannot be loaded; for x = [3] it is [1]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: DequantizeLinear+Transpose
    case: dequantise_then_transpose
    dtype: int8

  - reason: The pair that the optimiser puts beside a Transpose gives the scale's dtype, which from opset 23 need not be the tensor's.
    example: "QuantizeLinear(Transpose(x), 2) with float32 x and a float16 scale cannot be loaded; for x = [4] it is [2]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    checks:
      - {op: DequantizeLinear+Transpose, case: dequantise_to_another_dtype_then_transpose}
      - {op: Transpose+QuantizeLinear, case: transpose_then_quantise_by_another_dtype}

  - reason: The optimiser drops a dequantise and quantise pair with equal parameters, though a Transpose between them changes their axis.
    example: "With zero points [5, 0] and a Transpose by [1, 2, 0] between the two, the 30 of [[[10, 20], [30, 40]]] stays 30; the right value is 35."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: DequantizeLinear+Transpose+QuantizeLinear+Transpose
    case: transpose_between_quantised_axes

  - reason: The optimiser fuses a quantised AveragePool whose scale is a vector of one, which the fused operator then refuses.
    example: "Dequantising, pooling and quantising [2, 6] with a scale of [1.0] cannot be loaded; the right value is [4]."
    versions: ["1.32.0"]
    op: DequantizeLinear+AveragePool+QuantizeLinear
    case: pool_of_one_quantised_channel

  - reason: The optimiser drops an Expand of an axis of 1 to 0, as if it changed nothing.
    example: "-Expand(|x|, [0]) with x of shape [1] has shape [1]; the right shape is [0]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Abs+Expand+Neg
    case: expand_one_to
    params: {size: 0}

  - reason: The optimiser fuses a scaled MatMulInteger without the axes that the scale adds.
    example: "A vector times a matrix, with a scale of shape [1, 1], has one axis; the right shape is [1, 1]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: DynamicQuantizeLinear+MatMulInteger+Cast+Mul+Mul
    case: scale_of_an_integer_product_adds_an_axis

  - reason: The optimiser fuses a written-out layer normalisation without looking at the order of its Sub.
    example: "With mean - x, a scale of 1 and a bias of 0, x = [1, -1] gives [1, -1]; the right value is [-1, 1]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: ReduceMean+Sub+Pow+ReduceMean+Add+Sqrt+Div+Mul+Add
    case: layer_norm_of_a_difference
    params: {left: mean}

  - reason: In training mode, BatchNormalization writes running statistics that are not outputs of the graph over its inputs.
    example: "With only Y fetched, the caller's input_mean and input_var change; they must stay as they are."
    versions: ["1.32.0"]
    op: BatchNormalization
    case: running_statistics_unused

  - reason: In float64, SoftmaxCrossEntropyLoss gives a finite loss for scores that hold NaN.
    example: "Scores [1, NaN] with label 0 give -46.05; the right value is NaN."
    versions: ["1.32.0"]
    op: SoftmaxCrossEntropyLoss
    case: nan_beside_the_label
    dtype: float64

  - reason: Antialiased cubic Resize of int8 turns negative results into 0.
    example: "int8 [-30] resized to two elements gives [0, 0]; the right value is [-30, -30]."
    versions: ["1.32.0"]
    op: Resize
    case: antialiased_cubic_below_zero
    dtype: int8

  - reason: RNN's activation Softplus overflows where exp(x) does.
    example: "A sum of 200 gives inf; the right value is 200."
    versions: ["1.32.0"]
    op: RNN
    case: softplus_of_a_large_state

  - reason: Cast rejects saturate=0 for types other than the 8-bit floats, where the specification says only that it does not apply.
    example: "Cast(x, to=float64, saturate=0) cannot be loaded; for x = 1 it is 1."
    versions: ["1.32.0"]
    op: Cast
    case: saturate_has_no_effect
