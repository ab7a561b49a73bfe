op: LSTM
dtypes: [float32]
cases:
  - name: every_input
    dtypes: floats
    attrs: {hidden_size: 17}
    inputs:
      X: [3, 5, 9]
      W: [1, 68, 9]
      R: [1, 68, 17]
      B: [1, 136]
      initial_h: [1, 5, 17]
      initial_c: [1, 5, 17]

  - name: required_inputs_only
    attrs: {hidden_size: 33}
    inputs: {X: [2, 1, 3], W: [1, 132, 3], R: [1, 132, 33]}

  - name: hidden_size_left_out
    inputs: {X: [1, 2, 3], W: [1, 16, 3], R: [1, 16, 4], B: [1, 32]}

  - name: bidirectional
    dtypes: floats
    attrs: {hidden_size: 5, direction: bidirectional}
    inputs:
      X: [2, 3, 4]
      W: [2, 20, 4]
      R: [2, 20, 5]
      B: [2, 40]
      initial_h: [2, 3, 5]
      initial_c: [2, 3, 5]

  - name: reverse
    dtypes: floats
    attrs: {hidden_size: 5, direction: reverse}
    inputs: {X: [2, 3, 4], W: [1, 20, 4], R: [1, 20, 5], B: [1, 40]}

  - name: batch_first
    note: Batch, time and directions are equally long, so that no shape gives away a wrong layout.
    dtypes: floats
    attrs: {hidden_size: 5, layout: 1, direction: bidirectional}
    inputs:
      X: [2, 2, 4]
      W: [2, 20, 4]
      R: [2, 20, 5]
      B: [2, 40]
      initial_h: [2, 2, 5]
      initial_c: [2, 2, 5]

  - name: sequence_lens
    matrix: [{direction: null, d: 1}, {direction: reverse, d: 1}, {direction: bidirectional, d: 2}]
    attrs: {hidden_size: 5, direction: $direction}
    inputs:
      X: [4, 3, 2]
      W: [$d, 20, 2]
      R: [$d, 20, 5]
      B: [$d, 40]
      initial_h: [$d, 3, 5]
      initial_c: [$d, 3, 5]
      sequence_lens: {values: [1, 3, 2]}

  - name: sequence_lens_in_other_dtypes
    dtypes: [float16, bfloat16, float64]
    attrs: {hidden_size: 5}
    inputs: {X: [2, 3, 2], W: [1, 20, 2], R: [1, 20, 5], B: [1, 40], sequence_lens: {values: [1, 2, 1]}}

  - name: nan_past_a_sequence_end
    attrs: {hidden_size: 3}
    inputs:
      X: {values: [[[0.5], [1]], [[-1], [nan]]]}
      W: [1, 12, 1]
      R: [1, 12, 3]
      B: [1, 24]
      sequence_lens: {values: [2, 1]}

  - name: empty_sequence
    attrs: {hidden_size: 3}
    inputs: {X: [2, 2, 2], W: [1, 12, 2], R: [1, 12, 3], B: [1, 24], sequence_lens: {values: [0, 2]}}
    backward: false

  - name: peepholes
    dtypes: floats
    attrs: {hidden_size: 9}
    inputs:
      X: [2, 3, 4]
      W: [1, 36, 4]
      R: [1, 36, 9]
      B: [1, 72]
      initial_h: [1, 3, 9]
      initial_c: [1, 3, 9]
      P: [1, 27]

  - name: coupled_gates
    dtypes: floats
    attrs: {hidden_size: 5, input_forget: 1}
    inputs:
      X: [2, 3, 4]
      W: [1, 20, 4]
      R: [1, 20, 5]
      B: [1, 40]
      initial_h: [1, 3, 5]
      initial_c: [1, 3, 5]

  - name: peepholes_with_the_rest
    attrs: {hidden_size: 5, input_forget: 1, direction: bidirectional}
    inputs:
      X: [2, 3, 4]
      W: [2, 20, 4]
      R: [2, 20, 5]
      initial_h: [2, 3, 5]
      initial_c: [2, 3, 5]
      P: [2, 15]
      sequence_lens: {values: [2, 1, 2]}

  - name: clip
    note: From zero, the cell state cannot reach the threshold in two steps.
    dtypes: floats
    attrs: {hidden_size: 9, clip: 1}
    inputs: {X: [2, 5, 8], W: [1, 36, 8], R: [1, 36, 9], B: [1, 72]}

  - name: clip_of_the_cell_state
    note: The cell state is the input of the third activation.
    attrs: {hidden_size: 5, clip: 1}
    inputs:
      X: [1, 3, 4]
      W: [1, 20, 4]
      R: [1, 20, 5]
      B: [1, 40]
      initial_c: {shape: [1, 3, 5], normal: [0, 3]}

  - name: activations
    matrix:
      - {f: Relu, alpha: null, beta: null}
      - {f: Sigmoid, alpha: null, beta: null}
      - {f: Softsign, alpha: null, beta: null}
      - {f: Softplus, alpha: null, beta: null}
      - {f: Affine, alpha: [0.5], beta: [0.25]}
      - {f: LeakyRelu, alpha: [0.3], beta: null}
      - {f: ThresholdedRelu, alpha: [0.4], beta: null}
      - {f: ScaledTanh, alpha: [1.5], beta: [0.6]}
      - {f: HardSigmoid, alpha: [0.6], beta: [0.4]}
      - {f: Elu, alpha: [0.7], beta: null}
    attrs:
      hidden_size: 5
      activations: [Sigmoid, $f, Tanh]
      activation_alpha: $alpha
      activation_beta: $beta
    inputs: {X: [2, 3, 8], W: [1, 20, 8], R: [1, 20, 5], B: [1, 40]}

  - name: default_alpha_and_beta
    note: They are those of the operator of the same name.
    matrix: {f: [LeakyRelu, ThresholdedRelu, HardSigmoid, Elu]}
    attrs: {hidden_size: 5, activations: [Sigmoid, $f, Tanh]}
    inputs: {X: [1, 3, 8], W: [1, 20, 8], R: [1, 20, 5], B: [1, 40]}

  - name: activations_of_each_direction
    dtypes: floats
    attrs:
      hidden_size: 5
      direction: bidirectional
      activations: [HardSigmoid, Tanh, ScaledTanh, Sigmoid, Elu, Softsign]
      activation_alpha: [0.3, 1.5, 0.7]
      activation_beta: [0.4, 0.6]
    inputs:
      X: [1, 3, 4]
      W: [2, 20, 4]
      R: [2, 20, 5]
      B: [2, 40]
      initial_h: [2, 3, 5]
      initial_c: [2, 3, 5]

  - name: last_state_only
    outputs: [Y_c]
    attrs: {hidden_size: 5}
    inputs: {X: [3, 2, 4], W: [1, 20, 4], R: [1, 20, 5], B: [1, 40]}

  - name: twelve_steps
    dtypes: [bfloat16, float32]
    attrs: {hidden_size: 8}
    inputs:
      X: [12, 2, 4]
      W: [1, 32, 4]
      R: [1, 32, 8]
      B: [1, 64]
      initial_h: [1, 2, 8]
      initial_c: [1, 2, 8]

  - name: long_sums_of_one_sign
    dtypes: floats
    matrix: [{batch: 2, n: 4099}, {batch: 4099, n: 2}]
    attrs: {hidden_size: 2}
    inputs:
      X: {shape: [1, $batch, $n], uniform: [0.5, 1.5]}
      W: {shape: [1, 8, $n], uniform: [0.25/$n, 0.75/$n]}
      R: [1, 8, 2]
      B: [1, 16]
      initial_h: [1, $batch, 2]
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: nothing_cancels
    note: Small values of one sign give the tightest bounds that 16 bits allow.
    dtypes: [float16, bfloat16]
    outputs: [Y_h, Y_c]
    attrs: {hidden_size: 17}
    inputs:
      X: {shape: [1, 17, 17], uniform: [0, 1]}
      W: {shape: [1, 68, 17], uniform: [0, 0.02]}
      R: {shape: [1, 68, 17], uniform: [0, 0.02]}
      B: {shape: [1, 136], uniform: [0, 0.05]}
      initial_h: {shape: [1, 17, 17], uniform: [0.5, 3]}
      initial_c: {shape: [1, 17, 17], uniform: [0.05, 0.3]}
      P: {shape: [1, 51], uniform: [0.05, 0.3]}
    backward: {upstream: {uniform: [0.1, 2]}}

  - name: nothing_cancels_or_saturates
    note: Relu adds no rounding of its own, which tightens them further.
    dtypes: [float16, bfloat16]
    outputs: [Y_h, Y_c]
    attrs: {hidden_size: 17, activations: [Relu, Relu, Relu]}
    inputs:
      X: {shape: [1, 17, 33], uniform: [0, 1]}
      W: {shape: [1, 68, 33], uniform: [0, 0.01]}
      R: {shape: [1, 68, 17], uniform: [0, 0.002]}
      initial_h: {shape: [1, 17, 17], uniform: [0.5, 3]}
      initial_c: {shape: [1, 17, 17], uniform: [0.5, 3]}
      P: {shape: [1, 51], uniform: [0.01, 0.05]}
    backward: {upstream: {uniform: [0.1, 2]}}

  - name: saturated
    note: exp overflows for many of these.
    attrs: {hidden_size: 9}
    inputs: {X: {shape: [2, 5, 3], normal: [0, 200]}, W: [1, 36, 3], R: [1, 36, 9], B: [1, 72]}
    backward: false

  - name: nan_and_infinity
    note: Each stays in its own sequence.
    matrix: {value: [nan, inf, -inf]}
    attrs: {hidden_size: 5}
    inputs: {X: {values: [[[0.5], [$value]], [[-1], [2]]]}, W: [1, 20, 1], R: [1, 20, 5], B: [1, 40]}
    backward: false

  - name: constant_weights
    note: Runtimes pack constant weights ahead of time.
    attrs: {hidden_size: 5, direction: bidirectional}
    inputs:
      X: [2, 3, 4]
      W: {shape: [2, 20, 4], const: true}
      R: {shape: [2, 20, 5], const: true}
      B: [2, 40]

  - name: strides
    attrs: {hidden_size: 5}
    inputs:
      X: {shape: [2, 3, 4], layout: transposed}
      W: [1, 20, 4]
      R: [1, 20, 5]
      B: [1, 40]
      initial_h: {shape: [1, 3, 5], layout: strided}

  - name: opset_13
    opset: 13
    attrs: {hidden_size: 3}
    inputs: {X: [2, 1, 2], W: [1, 12, 2], R: [1, 12, 3], B: [1, 24]}

  - name: input_size_does_not_fit
    raises: true
    attrs: {hidden_size: 3}
    inputs: {X: [2, 1, 2], W: [1, 12, 5], R: [1, 12, 3], B: [1, 24]}

  - name: sequence_longer_than_the_input
    raises: true
    attrs: {hidden_size: 3}
    inputs: {X: [2, 2, 2], W: [1, 12, 2], R: [1, 12, 3], B: [1, 24], sequence_lens: {values: [2, 3]}}
