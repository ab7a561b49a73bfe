op: RNNCell
dtypes: floats
matrix: {activation: [tanh, relu, relu6]}
attrs: {activation: $activation}
cases:
  - name: RNNCell
    note: Pre-activations spread past 0 and 6, so that both flat parts of relu6 are reached.
    inputs:
      x: {shape: [8, 12], normal: [0, 1]}
      h: {shape: [8, 16], normal: [0, 1]}
      w_ih: {shape: [16, 12], normal: [0, 1]}
      w_hh: {shape: [16, 16], normal: [0, 1]}
      b_ih: [16]
      b_hh: [16]

  - name: past_a_vector_width
    inputs: {x: [17, 9], h: [17, 33], w_ih: [33, 9], w_hh: [33, 33], b_ih: [33], b_hh: [33]}

  - name: long_sums_of_one_sign
    matrix: [{activation: relu, batch: 2, n: 4099}, {activation: relu, batch: 1031, n: 2}]
    inputs:
      x: {shape: [$batch, $n], uniform: [0.5, 1.5]}
      h: [$batch, 3]
      w_ih: {shape: [3, $n], uniform: [0.5, 1.5]}
      w_hh: [3, 3]
      b_ih: [3]
      b_hh: [3]
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: one_unit
    dtypes: [float32]
    matrix: {activation: [tanh]}
    inputs: {x: [1, 1], h: [1, 1], w_ih: [1, 1], w_hh: [1, 1], b_ih: [1], b_hh: [1]}

  - name: nan_and_infinity
    dtypes: [float32]
    inputs:
      x: {shape: [17, 2], special: [nan, inf, -inf]}
      h: [17, 5]
      w_ih: [5, 2]
      w_hh: [5, 5]
      b_ih: [5]
      b_hh: [5]
    backward: false

  - name: strides
    dtypes: [float32]
    matrix: {activation: [tanh], layout: [transposed, strided]}
    inputs:
      x: {shape: [4, 7], layout: $layout}
      h: {shape: [4, 5], layout: $layout}
      w_ih: {shape: [5, 7], layout: $layout}
      w_hh: {shape: [5, 5], layout: $layout}
      b_ih: [5]
      b_hh: [5]
