format: 1
known:
  - reason: Celu is computed as a sum of a maximum and a minimum, which is wrong for a negative alpha, drops NaN, and
      cancels in float16.
    example: float32 Celu with alpha -1, on X = [1], gives 0.3678795 in Y; the right value is 1.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Celu, dtype: [float16, float32, float64], symptom: [wrong, imprecise], max_error: 36.0}
      - {op: Celu, case: non_finite, dtype: [float16, float32, float64], direction: forward, symptom: non-finite,
         max_share: 0.17}
    witness:
      op: Celu
      attrs: {alpha: -1.0}
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
      backward: false
    gives: 0.36788

  - reason: Sigmoid and Tanh are clamped approximations with an absolute error, so their tails lose all digits.
    example: float32 Sigmoid of -30 gives 4.5e-7; the right value is 9.4e-14.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: [LSTM, LSTMCell], case: [LSTMCell, every_input, large_cell_state, long_sums_of_one_sign,
         past_a_vector_width, saturated_gates], dtype: [float16, float32], direction: backward, symptom: [wrong,
         imprecise], max_error: 55000000.0, max_share: 0.99}
      - {op: Sigmoid, dtype: [float16, float32], symptom: [wrong, imprecise], max_error: 51000.0, max_share: 0.7}
      - {op: [Softplus, Swish], dtype: [float16, float32], direction: backward, symptom: imprecise, max_error:
         0.0026}
      - {case: [quick_gelu, times_own_gate], file: patterns/activations.yaml, dtype: float16, symptom: [wrong,
         imprecise], max_error: 0.25, max_share: 0.28}
      - {op: Tanh, dtype: [float16, float32], symptom: imprecise, max_error: 570.0}
      - {op: LSTMCell, case: [LSTMCell, past_a_vector_width, saturated_gates], dtype: [float16, float32], direction:
         forward, symptom: [wrong, imprecise], max_error: 280000000000.0, max_share: 0.68}
      - {op: Mul+Sigmoid+Mul, case: [quick_gelu, quick_gelu_gate_is_an_output, quick_gelu_with_a_shaped_factor],
         dtype: float32, direction: forward, symptom: imprecise, max_error: 0.00015}
      - {op: Mul+Sigmoid+Mul, case: [quick_gelu, quick_gelu_gate_is_an_output, quick_gelu_with_a_shaped_factor],
         dtype: float32, direction: backward, symptom: imprecise, max_error: 0.00018}
      - {op: com.microsoft.QuickGelu, case: ordinary, dtype: float16, direction: forward, symptom: wrong, max_error:
         0.16, max_share: 0.064}
    witness: {op: Sigmoid, dtypes: [float32], inputs: {X: {values: [-30]}}, backward: false}
    gives: [4.47e-07, 4.77e-07]  # by processor

  - reason: Swish ignores `alpha`.
    example: float32 Swish with alpha 0, on X = [1], gives 0.7310586 in Y; the right value is 0.5.
    kind: fault
    versions: ["0.23.9"]
    op: Swish
    dtype: [float16, float32]
    symptom: [wrong, imprecise]
    max_error: 34.0
    witness:
      op: Swish
      attrs: {alpha: 0.0}
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
      backward: false
    gives: 0.73106

  - reason: In float16, operators of several steps round each to float16, which cancels or underflows.
    example: float16 Gelu, on X = [-3], gives -0.004395 in Y; the right value is -0.00405.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: Gelu, dtype: [float16, float32], symptom: [wrong, imprecise], max_error: 8.3e+32, max_share: 0.7}
      - {case: bias_then_gelu, file: patterns/activations.yaml, dtype: [float16, float32], symptom: imprecise,
         max_error: 0.0082}
      - {op: Mish, dtype: [float16, float32], symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.062}
      - {op: Elu, dtype: float16, direction: forward, symptom: [wrong, imprecise], max_error: 0.0026}
      - {op: BatchNormalization, dtype: float16, direction: forward, symptom: imprecise, max_error: 0.0099}
      - {case: conv_batch_normalization, file: patterns/convolution.yaml, dtype: float16, direction: forward,
         symptom: imprecise, max_error: 0.03}
      - {op: LogSoftmax, dtype: float16, direction: forward, symptom: imprecise, max_error: 0.002}
      - {op: Softplus, dtype: [float16, float32], symptom: imprecise, max_error: 0.0055}
      - {op: InstanceNormalization, case: [epsilon, large_mean_in_16_bits, many_channels], dtype: float16,
         direction: forward, symptom: [wrong, imprecise], max_error: 0.25, max_share: 0.47}
      - {op: Selu, case: [small, subnormal], dtype: float16, direction: forward, symptom: wrong, max_error: 0.1,
         max_share: 0.14}
      - {op: [com.microsoft.BiasGelu, com.microsoft.Gelu], case: ordinary, dtype: float16, direction: forward,
         symptom: imprecise, max_error: 0.011}
    witness:
      op: Gelu
      dtypes: [float16]
      inputs:
        X: {values: [-3.0]}
      backward: false
    gives: -0.004395

  - reason: Softplus is log(1 + exp(x)), which overflows for a large x.
    example: float16 Softplus, on X = [30], gives inf in Y; the right value is 30.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    op: Softplus
    case: [large, past_exp_overflow, tails]
    dtype: [float16, float32, float64]
    direction: forward
    symptom: non-finite
    max_share: 0.53
    witness:
      op: Softplus
      dtypes: [float16]
      inputs:
        X: {values: [30.0]}
      backward: false
    gives: .inf

  - reason: Selu's default alpha and gamma have only six digits.
    example: float32 Selu, on X = [-1], gives -1.111328 in Y; the right value is -1.111331.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Selu, dtype: [float16, float32, float64], symptom: imprecise, max_error: 0.0075}
      - {file: patterns/linear.yaml, case: gemm_then_activation, dtype: float32, symptom: imprecise,
         max_error: 0.00012}
    witness:
      op: Selu
      dtypes: [float32]
      inputs:
        X: {values: [-1.0]}
      backward: false
    gives: -1.1113

  - reason: Sigmoid and Tanh clamp their input in a way that turns NaN into a number.
    example: float32 Sigmoid, on X = [nan], gives 4.76837158e-07 in Y; the right value is nan.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Sigmoid, case: non_finite, dtype: [float16, float32], direction: forward, symptom: non-finite,
         max_share: 0.17}
      - {op: RNNCell, case: nan_and_infinity, dtype: float32, direction: forward, symptom: [non-finite, wrong],
         max_error: 1.9}
      - {op: GRU, case: nan_and_infinity, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.8}
      - {op: LSTMCell, case: nan_and_infinity, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.73}
      - {op: RNN, case: nan_and_infinity, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.8}
      - {op: Swish, case: non_finite, dtype: [float16, float32], direction: forward, symptom: non-finite,
         max_share: 0.17}
      - {op: Tanh, case: non_finite, dtype: [float16, float32], direction: forward, symptom: non-finite,
         max_share: 0.19}
    witness:
      op: Sigmoid
      dtypes: [float32]
      inputs:
        X: {values: [.nan]}
      backward: false
    gives: [4.47e-07, 4.77e-07]  # by processor

  - reason: HardSwish multiplies before it divides, and overflows where the result fits.
    example: float32 HardSwish, on X = [2e+38], gives inf in Y; the right value is 1.9999999e+38.
    kind: fault
    versions: ["0.23.9"]
    op: HardSwish
    case: large
    dtype: float32
    direction: forward
    symptom: non-finite
    max_share: 0.095
    witness:
      op: HardSwish
      dtypes: [float32]
      inputs:
        X: {values: [2e+38]}
      backward: false
    gives: .inf
