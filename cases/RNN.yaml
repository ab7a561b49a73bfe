op: RNN
dtypes: [float32]
cases:
  - name: every_input
    dtypes: floats
    attrs: {hidden_size: 17}
    inputs: {X: [3, 5, 9], W: [1, 17, 9], R: [1, 17, 17], B: [1, 34], initial_h: [1, 5, 17]}

  - name: required_inputs_only
    attrs: {hidden_size: 33}
    inputs: {X: [2, 1, 3], W: [1, 33, 3], R: [1, 33, 33]}

  - name: hidden_size_left_out
    inputs: {X: [1, 2, 3], W: [1, 4, 3], R: [1, 4, 4], B: [1, 8]}

  - name: bidirectional
    dtypes: floats
    attrs: {hidden_size: 5, direction: bidirectional}
    inputs: {X: [2, 3, 4], W: [2, 5, 4], R: [2, 5, 5], B: [2, 10], initial_h: [2, 3, 5]}

  - name: reverse
    dtypes: floats
    attrs: {hidden_size: 5, direction: reverse}
    inputs: {X: [2, 3, 4], W: [1, 5, 4], R: [1, 5, 5], B: [1, 10]}

  - name: batch_first
    note: Batch, time and directions are equally long, so that no shape gives away a wrong layout.
    dtypes: floats
    attrs: {hidden_size: 5, layout: 1, direction: bidirectional}
    inputs: {X: [2, 2, 4], W: [2, 5, 4], R: [2, 5, 5], B: [2, 10], initial_h: [2, 2, 5]}

  - name: sequence_lens
    matrix: [{direction: null, d: 1}, {direction: reverse, d: 1}, {direction: bidirectional, d: 2}]
    attrs: {hidden_size: 5, direction: $direction}
    inputs:
      X: [4, 3, 2]
      W: [$d, 5, 2]
      R: [$d, 5, 5]
      B: [$d, 10]
      initial_h: [$d, 3, 5]
      sequence_lens: {values: [1, 3, 2]}

  - name: sequence_lens_in_other_dtypes
    dtypes: [float16, bfloat16, float64]
    attrs: {hidden_size: 5}
    inputs: {X: [2, 3, 2], W: [1, 5, 2], R: [1, 5, 5], B: [1, 10], sequence_lens: {values: [1, 2, 1]}}

  - name: nan_past_a_sequence_end
    attrs: {hidden_size: 3}
    inputs:
      X: {values: [[[0.5], [1]], [[-1], [nan]]]}
      W: [1, 3, 1]
      R: [1, 3, 3]
      B: [1, 6]
      sequence_lens: {values: [2, 1]}

  - name: empty_sequence
    attrs: {hidden_size: 3}
    inputs: {X: [2, 2, 2], W: [1, 3, 2], R: [1, 3, 3], B: [1, 6], sequence_lens: {values: [0, 2]}}
    backward: false

  - name: clip
    dtypes: floats
    attrs: {hidden_size: 9, clip: 1}
    inputs: {X: [2, 5, 8], W: [1, 9, 8], R: [1, 9, 9], B: [1, 18]}

  - name: rnn_clip
    note: The activation input 5 is clipped to 0.5.
    opset: 14
    attrs: {hidden_size: 1, clip: 0.5}
    inputs:
      X: {shape: [1, 1, 1], values: [5.0]}
      W: {shape: [1, 1, 1], values: [1.0]}
      R: {shape: [1, 1, 1], values: [0.0]}
    outputs: [Y, Y_h]
    backward: false
    expect:
      Y_h: {shape: [1, 1, 1], values: [0.46211716532707214]}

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
      activations: [$f]
      activation_alpha: $alpha
      activation_beta: $beta
    inputs: {X: [2, 3, 8], W: [1, 5, 8], R: [1, 5, 5], B: [1, 10]}

  - name: default_alpha_and_beta
    note: They are those of the operator of the same name.
    matrix: {f: [LeakyRelu, ThresholdedRelu, HardSigmoid, Elu]}
    attrs: {hidden_size: 5, activations: [$f]}
    inputs: {X: [1, 3, 8], W: [1, 5, 8], R: [1, 5, 5], B: [1, 10]}

  - name: activations_of_each_direction
    dtypes: floats
    attrs:
      hidden_size: 5
      direction: bidirectional
      activations: [ScaledTanh, HardSigmoid]
      activation_alpha: [1.5, 0.3]
      activation_beta: [0.6, 0.4]
    inputs: {X: [1, 3, 4], W: [2, 5, 4], R: [2, 5, 5], B: [2, 10], initial_h: [2, 3, 5]}

  - name: last_state_only
    outputs: [Y_h]
    attrs: {hidden_size: 5}
    inputs: {X: [3, 2, 4], W: [1, 5, 4], R: [1, 5, 5], B: [1, 10]}

  - name: twelve_steps
    dtypes: [bfloat16, float32]
    attrs: {hidden_size: 8}
    inputs: {X: [12, 2, 4], W: [1, 8, 4], R: [1, 8, 8], B: [1, 16], initial_h: [1, 2, 8]}

  - name: long_sums_of_one_sign
    dtypes: floats
    matrix: [{batch: 2, n: 4099}, {batch: 4099, n: 2}]
    attrs: {hidden_size: 2}
    inputs:
      X: {shape: [1, $batch, $n], uniform: [0.5, 1.5]}
      W: {shape: [1, 2, $n], uniform: [0.25/$n, 0.75/$n]}
      R: [1, 2, 2]
      B: [1, 4]
      initial_h: [1, $batch, 2]
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: nothing_cancels
    note: Small values of one sign give the tightest bounds that 16 bits allow.
    dtypes: [float16, bfloat16]
    outputs: [Y_h]
    attrs: {hidden_size: 17, activations: [Relu]}
    inputs:
      X: {shape: [1, 17, 17], uniform: [0, 1]}
      W: {shape: [1, 17, 17], uniform: [0, 0.02]}
      R: {shape: [1, 17, 17], uniform: [0, 0.02]}
      B: {shape: [1, 34], uniform: [0, 0.05]}
      initial_h: {shape: [1, 17, 17], uniform: [0.5, 3]}
    backward: {upstream: {uniform: [0.1, 2]}}

  - name: saturated
    note: exp overflows for many of these.
    attrs: {hidden_size: 9}
    inputs: {X: {shape: [2, 5, 3], normal: [0, 200]}, W: [1, 9, 3], R: [1, 9, 9], B: [1, 18]}
    backward: false

  - name: nan_and_infinity
    note: Each stays in its own sequence.
    matrix: {value: [nan, inf, -inf]}
    attrs: {hidden_size: 5}
    inputs: {X: {values: [[[0.5], [$value]], [[-1], [2]]]}, W: [1, 5, 1], R: [1, 5, 5], B: [1, 10]}
    backward: false

  - name: constant_weights
    note: Runtimes pack constant weights ahead of time.
    attrs: {hidden_size: 5, direction: bidirectional}
    inputs:
      X: [2, 3, 4]
      W: {shape: [2, 5, 4], const: true}
      R: {shape: [2, 5, 5], const: true}
      B: [2, 10]

  - name: strides
    attrs: {hidden_size: 5}
    inputs:
      X: {shape: [2, 3, 4], layout: transposed}
      W: [1, 5, 4]
      R: [1, 5, 5]
      B: [1, 10]
      initial_h: {shape: [1, 3, 5], layout: strided}

  - name: opset_13
    opset: 13
    attrs: {hidden_size: 3}
    inputs: {X: [2, 1, 2], W: [1, 3, 2], R: [1, 3, 3], B: [1, 6]}

  - name: input_size_does_not_fit
    raises: true
    attrs: {hidden_size: 3}
    inputs: {X: [2, 1, 2], W: [1, 3, 5], R: [1, 3, 3], B: [1, 6]}

  - name: sequence_longer_than_the_input
    raises: true
    attrs: {hidden_size: 3}
    inputs: {X: [2, 2, 2], W: [1, 3, 2], R: [1, 3, 3], B: [1, 6], sequence_lens: {values: [2, 3]}}
