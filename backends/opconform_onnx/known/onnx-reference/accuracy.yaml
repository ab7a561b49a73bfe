format: 1
known:
  - reason: Sums are kept in the 16-bit type. Gradients of broadcasting meet this in ReduceSum.
    example: "ReduceSum of 4,096 bfloat16 ones gives 256."
    kind: undecided
    versions: ["1.24.0"]
    checks:
      - {op: CausalConvWithState, case: [dilated, prefill], dtype: float16, symptom: imprecise, max_error: 0.0026}
      - {op: Gemm, case: affine, dtype: bfloat16, symptom: imprecise, max_error: 0.0042}
      - {op: BiasAdd, case: channels_first, dtype: float16, direction: backward, symptom: imprecise,
         max_error: 0.032}
      - {op: ConvTranspose, case: auto_pad, dtype: float16, direction: forward, symptom: imprecise,
         max_error: 0.032}
      - {op: CumSum, case: exclusive_and_reverse, dtype: [float16, bfloat16], symptom: imprecise, max_error: 0.032}
      - {op: CumSum, case: long, dtype: bfloat16, symptom: [wrong, imprecise], max_error: 1.2}
      - {op: Expand, case: many_copies, dtype: bfloat16, direction: backward, symptom: wrong, max_error: 1.3}
      - {op: Max, case: long_broadcast, dtype: bfloat16, direction: backward, symptom: wrong, max_error: 1.3}
      - {op: ReduceMean, case: long, dtype: bfloat16, direction: forward, symptom: wrong, max_error: 1.3}
      - {op: Softmax, case: each_axis, params: {axis: -1}, dtype: bfloat16, direction: forward, symptom: imprecise,
         max_error: 0.032}
      - {op: Sum, case: broadcast_both_ways, dtype: [float16, bfloat16], direction: backward, symptom: imprecise,
         max_error: 0.032}
      - {op: Tile, case: plain, dtype: [float16, bfloat16], direction: backward, symptom: imprecise,
         max_error: 0.032}
      - {case: sum_of_deviations, dtype: bfloat16, direction: forward, symptom: wrong, max_error: 2200000000000000}
    witness: {op: ReduceSum, dtypes: [bfloat16], inputs: {data: {shape: [4096], values: [1]}}, backward: false}
    gives: 256

  - reason: Gelu rounds every step to 16 bits, and 1 + tanh or 1 + erf cancels in the negative tail.
    example: "With approximate=tanh, float16 -3 gives -0.003662; the right value is -0.003637."
    kind: undecided
    versions: ["1.24.0"]
    dtype: [float16, bfloat16]
    direction: forward
    checks:
      - {op: Gelu, case: [activations, tanh_form], dtype: bfloat16, symptom: imprecise, max_error: 0.048}
      - {op: Gelu, case: tails, symptom: imprecise, max_error: 0.032}
      - {op: [com.microsoft.Gelu, com.microsoft.BiasGelu, com.microsoft.FastGelu], symptom: [wrong, imprecise],
         max_error: 0.1}
    witness: {op: Gelu, attrs: {approximate: tanh}, dtypes: [float16], inputs: {X: {values: [-3]}}, backward: false}
    gives: -0.003662

  - reason: Erf rounds its result to float32.
    example: "float64 0.5 gives 0.5204998850822449; the right value is 0.5204998778130465."
    kind: fault
    versions: ["1.24.0"]
    dtype: float64
    symptom: imprecise
    checks:
      - {op: Erf, case: activations, symptom: imprecise, max_error: 9.6e-08}
      - {op: Gelu, case: [activations, tanh_form], symptom: imprecise, max_error: 8.3e-07}
      - {op: Erf, case: [ordinary, tails], direction: forward, max_error: 5.9e-7}
      - {op: GeGLU, case: tails, direction: backward, max_error: 5.2e-6}
      - {op: Gelu, case: large, direction: backward, max_error: 5.9e-7}
      - {op: [com.microsoft.Gelu, com.microsoft.BiasGelu], max_error: 5.2e-6}
    witness: {op: Erf, dtypes: [float64], inputs: {input: {values: [0.5]}}, backward: false}
    gives: 0.52049989

  - reason: The function that defines Gelu with tanh holds its constants in float32.
    example: "With approximate=tanh, float64 -1 is right to eight digits only."
    kind: undecided
    versions: ["1.24.0"]
    op: com.microsoft.FastGelu
    dtype: float64
    symptom: imprecise
    max_error: 5.9e-7
    witness: {op: Gelu, attrs: {approximate: tanh}, dtypes: [float64], inputs: {X: {values: [-1]}}, backward: false}

  - reason: GridSample holds coordinates in float32, and DeformConv samples with it.
    example: "float64 [0, 1] sampled a tenth of the way gives 0.10000000149; the right value is 0.1."
    kind: fault
    versions: ["1.24.0"]
    dtype: float64
    direction: forward
    symptom: imprecise
    checks:
      - {op: GridSample, case: one_pixel_read_often, max_error: 2.4e-7}
      - {op: DeformConv, case: plain, max_error: 3.8e-6}
    witness:
      op: GridSample
      attrs: {align_corners: 1}
      dtypes: [float64]
      inputs: {X: {shape: [1, 1, 1, 2], values: [0, 1]}, grid: {shape: [1, 1, 1, 2], values: [-0.8, 0]}}
      backward: false
    gives: 0.1

  - reason: HardSwish runs its function body, where the text's 1/6 is a float32 attribute.
    example: "float64 1 gives 0.66666667163; the right value is 2/3."
    kind: undecided
    versions: ["1.24.0"]
    op: HardSwish
    case: [ordinary, activations]
    dtype: float64
    symptom: imprecise
    max_error: 4.8e-7
    witness: {op: HardSwish, dtypes: [float64], inputs: {X: {values: [1]}}, backward: false}
    gives: 0.66666667

  - reason: Gemm multiplies integers by the float alpha, which loses digits past 2^53.
    example: "int64 9007199254740993 times 1 gives 9007199254740992."
    kind: fault
    versions: ["1.24.0"]
    op: Gemm
    case: gemm_int64
    symptom: imprecise
    max_error: 1e-15
    witness:
      op: Gemm
      dtypes: [int64]
      inputs: {A: {shape: [1, 1], values: [9007199254740993]}, B: {shape: [1, 1], values: [1]}}
    gives: 9007199254740992

  - reason: Softmax rounds the difference from the maximum to 16 bits.
    example: The bfloat16 weight of -17 beside 0.0625 is 7% too large.
    kind: undecided
    versions: ["1.24.0"]
    checks:
      - {op: Softmax, case: activations, dtype: bfloat16, symptom: imprecise, max_error: 0.03}
    witness: {op: Softmax, dtypes: [bfloat16], inputs: [{values: [-17, 0.0625, -9, -33]}], backward: false}

  - reason: GroupNormalization runs its function body, which takes the variance as E[x²] - E[x]², in float32.
    example: '[300.1, 301.3] gives ±1.023; the right values are ±1.'
    kind: undecided
    versions: ["1.24.0"]
    gives: [-1.023, 1.023]
    checks:
      - {op: GroupNormalization, case: [float64_statistics_of_a_large_mean, large_mean], dtype: [float32, float64], symptom: [imprecise, non-finite, wrong], max_error: .inf}
    witness: {op: GroupNormalization, attrs: {num_groups: 1}, inputs: [{values: [[[300.1, 301.3]]]}, {values: [1]}, {values: [0]}], backward: false}
