op: LSTMCell
dtypes: [float32]
cases:
  - name: LSTMCell
    dtypes: [float16, float32]
    matrix: {hidden: [16, 128], output: [h_next, c_next]}
    backward: {from: [$output]}
    inputs:
      x: [8, 24]
      h: [8, $hidden]
      c: [8, $hidden]
      w_ih: {shape: [4*$hidden, 24], normal: [0, 0.2]}
      w_hh: {shape: [4*$hidden, $hidden], normal: [0, 0.1]}
      b_ih: [4*$hidden]
      b_hh: [4*$hidden]

  - name: past_a_vector_width
    dtypes: floats
    matrix: [{batch: 13, n: 9, hidden: 17}, {batch: 1, n: 17, hidden: 33}]
    inputs: &plain
      x: [$batch, $n]
      h: [$batch, $hidden]
      c: [$batch, $hidden]
      w_ih: [4*$hidden, $n]
      w_hh: [4*$hidden, $hidden]
      b_ih: [4*$hidden]
      b_hh: [4*$hidden]

  - name: small_gradients
    note: Values scale with 1/hidden, so a usual absolute tolerance would let zeros pass for most gradients.
    matrix: {n: [128, 512], output: [h_next, c_next]}
    inputs:
      x: {shape: [32, $n], normal: &small [1/$n, 0.25/$n]}
      h: {shape: [32, $n], normal: *small}
      c: {shape: [32, $n], normal: *small}
      w_ih: {shape: [4*$n, $n], normal: *small}
      w_hh: {shape: [4*$n, $n], normal: *small}
      b_ih: {shape: [4*$n], normal: *small}
      b_hh: {shape: [4*$n], normal: *small}
    backward:
      from: [$output]
      upstream: {normal: [5/$n, 1.25/$n]}

  - name: long_sums_of_one_sign
    dtypes: floats
    matrix: [{batch: 2, n: 4099, hidden: 3}, {batch: 4099, n: 2, hidden: 2}]
    inputs:
      <<: *plain
      x: {shape: [$batch, $n], uniform: [0.5, 1.5]}
      w_ih: {shape: [4*$hidden, $n], uniform: [0.5/$n, 1.5/$n]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: nothing_cancels
    note: Small values of one sign give the tightest bounds that 16 bits allow.
    dtypes: [float16, bfloat16]
    matrix: [{batch: 17, n: 33, hidden: 9}]
    inputs:
      <<: *plain
      x: {shape: [$batch, $n], uniform: [0, 1]}
      c: {shape: [$batch, $hidden], uniform: [0, 0.3]}
      w_ih: {shape: [4*$hidden, $n], uniform: [0, 0.02]}
      w_hh: {shape: [4*$hidden, $hidden], uniform: [0, 0.02]}
      b_ih: {shape: [4*$hidden], uniform: [0, 0.05]}
      b_hh: {shape: [4*$hidden], uniform: [0, 0.05]}
    backward: {upstream: {uniform: [0.1, 2]}}

  - name: saturated_gates
    note: exp overflows for many of these.
    dtypes: [float16, float32]
    matrix: [{batch: 9, n: 3, hidden: 17}]
    inputs: {<<: *plain, x: {shape: [$batch, $n], normal: [0, 200]}}

  - name: large_cell_state
    matrix: [{batch: 5, n: 3, hidden: 9}]
    inputs: {<<: *plain, c: {shape: [$batch, $hidden], normal: [0, 1e4]}}

  - name: nan_and_infinity
    matrix: [{batch: 17, n: 2, hidden: 5}]
    inputs:
      <<: *plain
      x: {shape: [$batch, $n], special: [nan, inf, -inf]}
      c: {shape: [$batch, $hidden], special: [nan]}
    backward: false

  - name: strides
    matrix: {batch: 4, n: 7, hidden: 5, layout: [transposed, strided]}
    inputs:
      <<: *plain
      x: {shape: [$batch, $n], layout: $layout}
      c: {shape: [$batch, $hidden], layout: $layout}
      w_hh: {shape: [4*$hidden, $hidden], layout: $layout}
