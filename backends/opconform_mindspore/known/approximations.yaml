# Whether a check notices these depends on its values and on the vector width, so the entries are not strict.
known:
  - reason: The float32 vector kernel of exp is a short polynomial, up to 50 ULP off. Other kernels use it.
    example: "Exp of 33 float32 copies of 0.35 gives 1.4190634; the right value is 1.4190675."
    versions: ["2.10.0"]
    depends_on_processor: true
    dtype: float32
    checks:
      - {op: [Exp, Elu, Softplus, LogSoftmax, Log+Exp, Exp+Exp+Add, Not+Neg+Exp+Where]}
      - {op: [Transpose+LogSoftmax+Transpose, Softmax+Log]}
      - {op: [Swish, SwiGLU, ReduceLogSumExp], case: [ordinary, attributes, any_strides, along_axes], direction: forward}
      - {op: [Erf, Div+Erf+Add+Mul+Mul], direction: backward}

  - reason: The float32 kernel of tanh is a rational function that is 1e-4 off near ±5, and leaves [-1, 1].
    example: "Tanh of float32 5 gives 1.0000098; the right value is 0.9999092."
    versions: ["2.10.0"]
    depends_on_processor: true
    dtype: float32
    checks:
      - {op: [Tanh, Mish, LSTMCell, LSTM, GRU, RNN, Tanh+Mul, Gemm+Tanh, Softplus+Tanh+Mul]}
      - {op: RNNCell, params: {activation: tanh}}

  - reason: The float32 kernel of log is accurate only in absolute terms near 1. Pow's gradient uses it.
    example: "Log of float32 0.99999994 gives 0; the right value is -5.96e-8."
    versions: ["2.10.0"]
    depends_on_processor: true
    dtype: float32
    checks:
      - {op: Log, direction: forward}
      - {op: Pow, case: [ordinary, large_exponent], direction: backward}

  - reason: expm1 and log1p are computed as exp(x) - 1 and log(1 + x), which is what they exist to avoid.
    example: "Expm1 and Log1p of float32 1e-10 give 0; the right value is 1e-10."
    versions: ["2.10.0"]
    depends_on_processor: true
    op: [Expm1, Log1p]
    direction: forward

  - reason: gelu is composed of float16 steps, so 1 + erf(x / √2) cancels in the negative tail.
    example: "Gelu of float16 -4 gives -0; the right value is -0.000127."
    versions: ["2.10.0"]
    depends_on_processor: true
    op: [Gelu, Add+Gelu, GeGLU]
    dtype: float16

  - reason: mish in float16 is NaN once exp(x) overflows, and its gradient loses digits.
    example: "Mish of float16 50 gives NaN; the right value is 50."
    versions: ["2.10.0"]
    depends_on_processor: true
    op: Mish
    dtype: float16
    checks:
      - {case: [past_exp_overflow, non_finite, large]}
      - {case: [ordinary, tails, zeros, small], direction: backward}
