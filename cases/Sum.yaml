op: Sum
dtypes: floats
cases:
  - name: ordinary
    inputs: [[5, 67], [5, 67]]

  - name: broadcast_both_ways
    inputs: [[4, 1, 17], [5, 1]]

  - name: broadcasts
    dtypes: [float32]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    inputs: [$a, $b]

  - name: long_broadcast
    note: The second gradient is a sum of 4,099 terms.
    inputs: [[4099, 3], [3]]
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: non_finite
    inputs: [{shape: [259], special: [nan, inf, -inf]}, {shape: [259], special: [nan, inf, -inf]}]
    backward: false

  - name: one_input
    inputs: [[67]]

  - name: five_inputs
    weak: The gradient of a scalar is a sum whose terms can cancel, and bfloat16 then says little of it.
    inputs: [[5, 67], [67], [5, 1], [], [5, 67]]

  - name: last_input_is_the_largest
    dtypes: [float32]
    inputs: [[1], [17], [3, 17]]

  - name: three_inputs
    inputs: [[5, 67], [5, 67], [5, 67]]

  - name: eleven_inputs
    weak: Ten roundings to bfloat16 can outweigh a sum that cancels.
    inputs: [[259], [259], [259], [259], [259], [259], [259], [259], [259], [259], [259]]

  - name: edge_values
    dtypes: floats
    inputs: [{shape: [1031], special: true}, {shape: [1031], special: true}]
    backward: false

  - name: any_strides
    dtypes: [float32]
    inputs: [{shape: [6, 17], layout: transposed}, {shape: [6, 17], layout: strided}]

  - name: shapes_do_not_broadcast
    dtypes: [float32]
    inputs: [[2, 3], [2]]
    raises: true
