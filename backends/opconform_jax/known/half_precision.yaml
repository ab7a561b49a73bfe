known:
  - reason: The gradient of a broadcast is summed in the 16-bit type itself, unlike jnp.sum.
    example: "Broadcasting a float16 scalar to 3 with upstream [2048, 1, 1] gives the gradient 2048; the right value is 2050."
    kind: undecided
    versions: ["0.10.2"]
    depends_on_processor: true
    checks:
      - {op: [Add, Sub, Mul, Div, Mod, Pow, Max, Min, Sum, Mean, Where], case: "broadcast*", dtype: [float16,
         bfloat16], direction: backward, symptom: imprecise, max_error: 0.032}
      - {op: BiasAdd, case: past_a_vector_width, dtype: [float16, bfloat16], direction: backward, symptom: wrong,
         max_error: 0.14, max_share: 0.096}
      - {op: Expand, case: edge_values, dtype: [float16, bfloat16], direction: backward, symptom: wrong, max_error:
         0.14, max_share: 0.096}
      - {op: [Expand, Tile, Conv, BiasAdd], dtype: [float16, bfloat16], direction: backward, symptom: imprecise,
         max_error: 0.032}
      - {op: Conv, case: long_sums, dtype: bfloat16, direction: backward, symptom: wrong, max_error: 0.76}
      - {op: Sum, case: five_inputs, dtype: [bfloat16, float16], direction: backward, symptom: [wrong, imprecise],
         max_error: 0.25}
      - {op: RNNCell, case: [RNNCell, past_a_vector_width], dtype: [bfloat16, float16], direction: backward,
         symptom: imprecise, max_error: 0.016}
      - {op: Clip, case: ordinary, dtype: float16, direction: backward, symptom: imprecise, max_error: 0.019}
      - {op: Gemm+Relu+MatMul+BiasAdd, case: training_two_layers, dtype: bfloat16, direction: backward, symptom:
         imprecise, max_error: 0.061}
      - {op: Mul+Sub+ReduceSum, case: sum_of_residuals, dtype: bfloat16, direction: backward, symptom: imprecise,
         max_error: 0.12}
    witness: {op: Expand, dtypes: [bfloat16], inputs: {input: {shape: [33, 1], values: [1]}, shape: {values: [3]}}}

  - reason: Functions composed of several steps round each to 16 bits, which cancels or overflows.
    example: float16 Gelu with approximate tanh, on X = [-3, 1], gives -0.003662 in Y; the right value is -0.003637.
    kind: undecided
    versions: ["0.10.2"]
    depends_on_processor: true
    checks:
      - {op: Gelu, case: [tanh, where_the_forms_differ], dtype: [float16, bfloat16], symptom: wrong, max_error: 1.4}
      - {op: Swish, case: [large, tails], dtype: [float16, bfloat16], symptom: [non-finite, wrong], max_error: 0.1,
         max_share: 0.08}
      - {op: Add+Gelu, case: bias_then_gelu, dtype: [float16, bfloat16], symptom: wrong, max_error: 1.4}
      - {op: [Gelu, GeGLU, Swish, SwiGLU, Add+Gelu], dtype: [float16, bfloat16], symptom: imprecise, max_error:
         0.032}
      - {op: CumProd, case: long, dtype: [float16, bfloat16], direction: backward, symptom: wrong, max_error: 1.4}
      - {op: CumSum, case: equal_terms, dtype: [float16, bfloat16], direction: backward, symptom: wrong, max_error:
         1.4}
      - {op: [Mish, Softplus, CumSum, CumProd], dtype: [float16, bfloat16], direction: backward, symptom: imprecise,
         max_error: 0.032}
      - {op: Det, case: [sizes, many_matrices], dtype: [float16, bfloat16], symptom: imprecise, max_error: 0.032}
      - {op: LogSoftmax, case: rows_far_apart, dtype: [float16, bfloat16], symptom: imprecise, max_error: 0.032}
      - {op: ReduceL2, case: squares_below_float16, dtype: [float16, bfloat16], symptom: wrong, max_error: 1.4}
      - {op: Gelu, case: [tails, where_the_forms_differ], dtype: [bfloat16, float16], direction: backward, symptom:
         wrong, max_error: 3.4}
      - {op: CumProd, case: long, dtype: [bfloat16, float16], direction: forward, symptom: wrong, max_error: 1.3}
      - {op: SwiGLU, case: tails, dtype: float16, symptom: wrong, max_error: 0.1, max_share: 0.074}
      - {op: ReduceL2, case: squares_past_float16, dtype: float16, direction: backward, symptom: wrong, max_error:
         1.5}
      - {op: Reciprocal, case: square_of_the_reciprocal_overflows, dtype: float16, direction: backward, symptom:
         non-finite}
      - {op: ReduceL2, case: squares_past_float16, dtype: float16, direction: forward, symptom: non-finite}
      - {op: CumSum, dtype: [bfloat16, float16], symptom: [wrong, imprecise], max_error: 0.14, max_share: 0.051}
      - {op: LogCumSumExp, case: along_axes, dtype: [bfloat16, float16], direction: forward, symptom: [wrong,
         imprecise], max_error: 0.1, max_share: 0.056}
      - {op: Swish, case: past_exp_overflow, dtype: float16, direction: forward, symptom: wrong, max_error: 0.1,
         max_share: 0.073}
      - {op: [com.microsoft.FastGelu, com.microsoft.Gelu], case: ordinary, dtype: [bfloat16, float16], direction:
         forward, symptom: imprecise, max_error: 0.071}
    witness: {op: Gelu, attrs: {approximate: tanh}, dtypes: [float16], inputs: {X: {values: [-3, 1]}}, backward:
       false}
    gives: -0.003662
