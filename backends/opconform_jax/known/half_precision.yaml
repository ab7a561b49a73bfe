known:
  - reason: The gradient of a broadcast is summed in the 16-bit type itself, unlike jnp.sum.
    example: "Broadcasting a float16 scalar to 3 with upstream [2048, 1, 1] gives the gradient 2048; the right value is 2050."
    kind: undecided
    versions: ["0.10.2"]
    depends_on_processor: true
    dtype: [float16, bfloat16]
    direction: backward
    checks:
      - {op: [Add, Sub, Mul, Div, Mod, Pow, Max, Min, Sum, Mean, Where], case: "broadcast*", symptom: imprecise,
         max_error: 0.032}
      - {op: BiasAdd, case: past_a_vector_width, symptom: wrong, max_error: 0.14, max_share: 0.096}
      - {op: Expand, case: edge_values, symptom: wrong, max_error: 0.14, max_share: 0.096}
      - {op: [Expand, Tile, Conv, BiasAdd], symptom: imprecise, max_error: 0.032}
    witness: {op: Expand, dtypes: [bfloat16], inputs: {input: {shape: [33, 1], values: [1]}, shape: {values: [3]}}}

  - reason: Functions composed of several steps round each to 16 bits, which cancels or overflows.
    example: "The tanh form of Gelu at float16 -4 gives -0, with gradient 0; the right values are -7.0e-5 and -3.4e-4."
    kind: undecided
    versions: ["0.10.2"]
    depends_on_processor: true
    dtype: [float16, bfloat16]
    checks:
      - {op: Gelu, case: [tanh, where_the_forms_differ], symptom: wrong, max_error: 1.4}
      - {op: Swish, case: [large, tails], symptom: [non-finite, wrong], max_error: 0.1, max_share: 0.08}
      - {op: Add+Gelu, case: bias_then_gelu, symptom: wrong, max_error: 1.4}
      - {op: [Gelu, GeGLU, Swish, SwiGLU, Add+Gelu], symptom: imprecise, max_error: 0.032}
      - {op: CumProd, case: long, direction: backward, symptom: wrong, max_error: 1.4}
      - {op: CumSum, case: equal_terms, direction: backward, symptom: wrong, max_error: 1.4}
      - {op: [Mish, Softplus, CumSum, CumProd], direction: backward, symptom: imprecise, max_error: 0.032}
      - {op: Det, case: [sizes, many_matrices], symptom: imprecise, max_error: 0.032}
      - {op: LogSoftmax, case: rows_far_apart, symptom: imprecise, max_error: 0.032}
      - {op: ReduceL2, case: squares_below_float16, symptom: wrong, max_error: 1.4}
    witness: {op: Gelu, attrs: {approximate: tanh}, dtypes: [float16], inputs: {X: {values: [-4]}}, backward: false}
