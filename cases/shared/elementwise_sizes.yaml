# Whole tiles, one more and one fewer, an odd count of rows in the thousands, and over 65,536 along each axis.
cases:
  - name: unary
    op: $op
    matrix:
      op: [Abs, Acos, Acosh, Asin, Asinh, Atan, Atanh, Ceil, Celu, Clip, Cos, Cosh, Dropout, Elu, Erf, Exp,
        Expm1, Floor, Gelu, HardSigmoid, HardSwish, Identity, LeakyRelu, Log, Log1p, Mish, Neg, Reciprocal,
        Relu, Round, Selu, Shrink, Sigmoid, Sign, Sin, Sinh, Softplus, Softsign, Sqrt, Swish, Tan, Tanh,
        ThresholdedRelu]
      shape: &shapes [[32, 1, 128], [33, 63], [65537, 1], [1, 65539]]
    inputs: [$shape]

  - name: binary
    op: $op
    matrix:
      op: [Add, Div, GeGLU, Greater, GreaterOrEqual, Less, LessOrEqual, Max, Mean, Min, Mul, Pow, PRelu, Sub,
        Sum, SwiGLU]
      shape: *shapes
    inputs: [$shape, $shape]

  - name: broadcast
    note: The second input's gradient adds up the rows, of which a kernel may lose the last block.
    op: $op
    matrix:
      op: [Add, Div, Max, Min, Mul, Pow, PRelu, Sub]
      rows: [128, 2051]
    inputs: [[$rows, 5], [5]]

  - name: tests_of_floats
    op: $op
    matrix: {op: [IsInf, IsNaN], shape: *shapes}
    inputs: [{shape: $shape, special: true}]

  - name: integers
    op: $op
    dtypes: [int32]
    matrix: {op: [BitwiseAnd, BitwiseOr, BitwiseXor, Equal, Mod], shape: *shapes}
    inputs: [$shape, $shape]

  - name: complement
    op: BitwiseNot
    dtypes: [int32]
    matrix: {shape: *shapes}
    inputs: [$shape]

  - name: shift
    op: BitShift
    dtypes: [uint32]
    attrs: {direction: LEFT}
    matrix: {shape: *shapes}
    inputs: [$shape, $shape]

  - name: booleans
    op: $op
    dtypes: [bool]
    matrix: {op: [And, Or, Xor], shape: *shapes}
    inputs: [$shape, $shape]

  - name: negation
    op: Not
    dtypes: [bool]
    matrix: {shape: *shapes}
    inputs: [$shape]

  - name: choice
    op: Where
    matrix: {shape: *shapes}
    inputs: [$shape, $shape, $shape]

  - name: cast
    op: Cast
    attrs: {to: float16}
    matrix: {shape: *shapes}
    inputs: [$shape]

  - name: cast_like
    op: CastLike
    matrix: {shape: *shapes}
    inputs: [$shape, {shape: [1], dtype: float16}]

  - name: quantise
    op: QuantizeLinear
    matrix: {shape: *shapes}
    inputs: [$shape, {values: 0.03125}, {values: 3, dtype: int8}]

  - name: quantise_by_range
    op: DynamicQuantizeLinear
    matrix: {shape: *shapes}
    inputs: [$shape]

  - name: dequantise
    op: DequantizeLinear
    dtypes: [int8]
    matrix: {shape: *shapes}
    inputs: [$shape, {values: 0.03125, dtype: float32}, {values: 3}]
    backward: false
