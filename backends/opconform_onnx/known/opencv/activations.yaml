format: 1
known:
  - reason: Softplus, Tanh and Mul are fused into Mish even where the other factor is not the input, as in the
      gradient graph of Mish.
    example: float32 Softplus+Tanh+Mul, on a = 1, gives 0.8651 in t3; the right value is 0.7484.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: Mish, direction: backward, symptom: wrong, max_error: 2400.0}
      - {op: Softplus+Tanh+Mul, case: spelled_mish, direction: backward, symptom: wrong, max_error: 130.0}
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [], values: [1.0]}
      graph:
        - {op: Softplus, in: [a], out: [t1]}
        - {op: Tanh, in: [t1], out: [t2]}
        - {op: Mul, in: [t2, t2], out: [t3]}
      backward: false
    gives: 0.8651

  - reason: HardSigmoid and Mul are fused into HardSwish even where the other factor is not the input, as in the
      gradient graph of HardSwish.
    example: float32 HardSigmoid+Mul with alpha 0.1666666716337204, beta 0.5, on a = [1.5], b = [4], gives 1.125 in
      y; the right value is 3.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: HardSwish, direction: backward, symptom: wrong, max_error: 1.3e+39}
    witness: {inputs: {a: {values: [1.5]}, b: {values: [4]}}, graph: [{op: HardSigmoid, in: [a], out: [t], attrs:
       {alpha: 0.1666666716337204, beta: 0.5}}, {op: Mul, in: [b, t], out: [y]}], dtypes: [float32], backward:
       false}
    gives: 1.125

  - reason: Most float64 operators compute in float32, with its digits and its range.
    example: float64 Selu, on X = [-1], gives -1.11133075 in Y; the right value is -1.11133074.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: [Celu, Cos, Cosh, Elu, Gelu, Selu, Sin, Sinh, Softplus, Softsign, Swish, Tan], dtype: float64, symptom:
         imprecise, max_error: 0.024}
      - {op: [Sigmoid, Tanh], dtype: float64, symptom: [wrong, imprecise], max_error: 1.5, max_share: 0.28}
      - {op: [HardSigmoid+Mul, Sigmoid+Mul, Tanh+Mul], case: times_own_gate, dtype: float64, symptom: imprecise,
         max_error: 1.6e-06}
      - {op: [Cosh, Sinh], case: [large, near_overflow_double], dtype: float64, symptom: non-finite}
      - {op: [Acos, Acosh, AffineGrid, Asin, Asinh, Atan, Atanh, Einsum, Erf, HardSigmoid, HardSwish, LeakyRelu,
         Log, Mish, NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss], dtype: float64, direction: forward,
         symptom: imprecise, max_error: 3.6e-05}
      - {op: [Ceil, Floor], case: [last_fractions, next_to_a_step, small, subnormal], dtype: float64, direction:
         forward, symptom: [wrong, imprecise], max_error: 0.25, max_share: 0.23}
      - {op: Abs, case: small, dtype: float64, direction: backward, symptom: wrong, max_error: 1.5, max_share: 0.14}
      - {op: Sign, case: [small, subnormal], dtype: float64, direction: forward, symptom: wrong, max_error: 1.5,
         max_share: 0.41}
      - {op: [Cos, Sin, Softsign, Tan], case: large, dtype: float64, symptom: non-finite, max_share: 0.28}
      - {op: Softplus, case: [large, past_exp_overflow], dtype: float64, direction: forward, symptom: non-finite,
         max_share: 0.21}
      - {op: Acosh, case: [large, outside_the_domain], dtype: float64, direction: forward, symptom: non-finite,
         max_share: 0.23}
      - {op: Log, case: [large, negative, small, subnormal], dtype: float64, direction: forward, symptom:
         non-finite, max_share: 0.41}
      - {op: Celu, case: [large, non_finite], dtype: float64, direction: forward, symptom: non-finite, max_share:
         0.17}
      - {op: [Asinh, Ceil, Elu, Floor, LeakyRelu, Mish, Round, Selu, Shrink, Swish, ThresholdedRelu], case: large,
         dtype: float64, direction: forward, symptom: non-finite, max_share: 0.28}
      - {op: [RoiAlign, Shrink, ThresholdedRelu], dtype: float64, direction: forward, symptom: [wrong, imprecise],
         max_error: 1.7}
      - {op: [GRU, LSTM, Pow], dtype: float64, direction: backward, symptom: imprecise, max_error: 0.00011}
      - {op: GroupNormalization, case: [float64_statistics_of_a_large_mean, large_mean, long, magnitudes,
         small_spread], dtype: float64, symptom: [wrong, imprecise], max_error: 12.0}
      - {op: LayerNormalization, case: [large_mean, magnitudes, small_spread], dtype: float64, direction: backward,
         symptom: wrong, max_error: 4.1}
      - {op: [ReduceL2, ReduceLogSumExp, ReduceSumSquare], case: long, dtype: float64, direction: backward, symptom:
         wrong, max_error: 14.0}
      - {op: InstanceNormalization, case: [epsilon, large_mean], dtype: float64, symptom: [wrong, imprecise],
         max_error: 8.5}
      - {op: RMSNormalization, case: [magnitudes, small_spread], dtype: float64, direction: backward, symptom:
         wrong, max_error: 2.7}
      - {op: ReduceProd, case: [long, zeros], dtype: float64, direction: backward, symptom: wrong, max_error: 8.1}
      - {op: [Abs+Add+Neg, Abs+Sub+Neg], case: nearly_neutral_constant, dtype: float64, direction: backward,
         symptom: wrong, max_error: 1.5}
      - {op: LSTMCell, case: [long_sums_of_one_sign, past_a_vector_width], dtype: float64, direction: backward,
         symptom: imprecise, max_error: 9e-05}
      - {op: Mul+Sigmoid+Mul, case: quick_gelu, dtype: float64, symptom: imprecise, max_error: 2.8e-06}
      - {op: Round, case: [last_fractions, next_to_a_step], dtype: float64, direction: forward, symptom: [wrong,
         imprecise], max_error: 0.25, max_share: 0.095}
      - {op: Atanh, case: [near_the_edges, outside_the_domain], dtype: float64, direction: forward, symptom:
         non-finite, max_share: 0.21}
      - {op: Gelu, case: [large, tanh_large], dtype: float64, direction: forward, symptom: non-finite, max_share:
         0.23}
      - {op: HardSwish, case: large, dtype: float64, symptom: [non-finite, wrong], max_error: 36000.0}
      - {op: [Acos, Asin], case: outside_the_domain, dtype: float64, direction: forward, symptom: non-finite,
         max_share: 0.21}
      - {op: [com.microsoft.BiasGelu, com.microsoft.FastGelu, com.microsoft.Gelu, com.microsoft.QuickGelu], case:
         ordinary, dtype: float64, direction: forward, symptom: imprecise, max_error: 6.7e-06}
    witness:
      op: Selu
      dtypes: [float64]
      inputs:
        X: {values: [-1.0]}
      backward: false
    gives: -1.111

  - reason: The vectorised Sigmoid and Tanh, and RMSNormalization, turn NaN into a number.
    example: float32 Sigmoid, on X of shape [8], gives 0 in Y; the right value is nan.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: [Sigmoid, Tanh], case: non_finite, dtype: [float16, float32], direction: forward, symptom: non-finite,
         max_share: 0.17}
      - {op: RMSNormalization, case: not_finite, dtype: float32, direction: forward, symptom: non-finite, max_share:
         0.46}
    witness:
      op: Sigmoid
      dtypes: [float32]
      inputs:
        X: {shape: [8], values: [.nan]}
      backward: false
    gives: 0.0

  - reason: Clip refuses a minimum above its maximum, for which the specification gives the maximum.
    example: float32 Clip, on input = [1], min = 1, max = 0, raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Clip, case: min_above_max, dtype: [float16, float32, float64], symptom: rejected}
      - {op: Conv+Clip, case: conv_clip, symptom: rejected}
    witness:
      op: Clip
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
        min: {shape: [], values: [1.0]}
        max: {shape: [], values: [0.0]}
      backward: false
