known:
  - reason: The float32 vector kernel of exp is a short polynomial, up to 50 ULP off. Other kernels use it.
    example: "Exp of 33 float32 copies of 0.35 gives 1.4190634; the right value is 1.4190675."
    kind: undecided
    versions: ["2.10.0"]
    depends_on_processor: true
    symptom: imprecise
    max_error: 9.1e-5
    checks:
      - {op: [Exp, Elu, Softplus, LogSoftmax, Log+Exp, Exp+Exp+Add, Not+Neg+Exp+Where], dtype: float32}
      - {op: [Transpose+LogSoftmax+Transpose, Softmax+Log, Sigmoid, LinearAttention], dtype: float32}
      - {op: [Erf, Div+Erf+Add+Mul+Mul], dtype: float32, direction: backward}
      - {op: [Swish, SwiGLU, ReduceLogSumExp], dtype: float32, direction: forward}
      - {op: LinearAttention, case: float32_state}
    witness: {op: Exp, dtypes: [float32], inputs: {input: {shape: [33], values: [0.35]}}, backward: false}

  - reason: The float32 kernel of tanh is a rational function that is 1e-4 off near ±5, and leaves [-1, 1].
    example: "Tanh of float32 5 gives 1.0000098; the right value is 0.9999092."
    kind: fault
    ordinary: true
    versions: ["2.10.0"]
    depends_on_processor: true
    dtype: float32
    checks:
      - {op: LSTMCell, case: saturated_gates, symptom: wrong, max_error: 1.5, max_share: 0.22}
      - {op: Tanh, case: tails, symptom: wrong, max_error: 1.5, max_share: 0.22}
      - {op: [Tanh, Mish, LSTMCell, LSTM, GRU, RNN, Tanh+Mul, Gemm+Tanh, Softplus+Tanh+Mul], symptom: imprecise,
         max_error: 0.032}
      - {op: RNNCell, params: {activation: tanh}, symptom: imprecise, max_error: 0.032}
    witness: {op: Tanh, dtypes: [float32], inputs: {input: {shape: [33], values: [5]}}, backward: false}

  - reason: The float32 kernel of log is accurate only in absolute terms near 1. Pow's gradient uses it.
    example: "Log of float32 0.99999994 gives 0; the right value is -5.96e-8."
    kind: undecided
    versions: ["2.10.0"]
    depends_on_processor: true
    dtype: float32
    symptom: imprecise
    max_error: 0.0002
    checks:
      - {op: Log, direction: forward}
      - {op: Pow, direction: backward}
    witness: {op: Log, dtypes: [float32], inputs: {input: {shape: [33], values: [0.99999994]}}, backward: false}
    gives: 0

  - reason: expm1 and log1p are computed as exp(x) - 1 and log(1 + x), which is what they exist to avoid.
    example: "Expm1 and Log1p of float32 1e-10 give 0; the right value is 1e-10."
    kind: fault
    ordinary: true
    versions: ["2.10.0"]
    depends_on_processor: true
    direction: forward
    checks:
      - {op: Expm1, case: well_conditioned, symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.053}
      - {op: [Expm1, Log1p], symptom: imprecise, max_error: 0.032}
    witness: {op: Expm1, dtypes: [float32], inputs: {input: {values: [1e-10]}}, backward: false}

  - reason: gelu is composed of float16 steps, so 1 + erf(x / √2) cancels in the negative tail.
    example: "Gelu of float16 -4 gives -0; the right value is -0.000127."
    kind: undecided
    versions: ["2.10.0"]
    depends_on_processor: true
    dtype: float16
    checks:
      - {op: Gelu, case: where_the_forms_differ, symptom: [wrong, imprecise], max_error: 0.13, max_share: 0.71}
      - {op: [Gelu, Add+Gelu, GeGLU], symptom: imprecise, max_error: 0.014}
      - {op: [com.microsoft.Gelu, com.microsoft.BiasGelu], symptom: imprecise, max_error: 0.014}
    witness: {op: Gelu, dtypes: [float16], inputs: {X: {values: [-4]}}, backward: false}

  - reason: mish is NaN once exp(x) overflows, and its float16 gradient loses digits.
    example: "Mish of float16 50 gives NaN; the right value is 50."
    kind: fault
    ordinary: true
    versions: ["2.10.0"]
    depends_on_processor: true
    op: Mish
    checks:
      - {case: [past_exp_overflow, non_finite, large], dtype: [float16, float32], symptom: [non-finite, imprecise],
         max_error: 0.0086, max_share: 0.28}
      - {dtype: float16, direction: backward, symptom: imprecise, max_error: 0.016}
    witness: {op: Mish, dtypes: [float16], inputs: {X: {values: [50]}}, backward: false}
    gives: .nan
