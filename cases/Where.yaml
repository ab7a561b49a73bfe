op: Where
dtypes: all
cases:
  - name: ordinary
    inputs: {condition: [5, 67], X: [5, 67], Y: [5, 67]}

  - name: broadcast_three_ways
    inputs: {condition: [4, 1, 17], X: [5, 1], Y: [17]}

  - name: broadcasts
    dtypes: [float32]
    matrix:
      - {c: [], x: [33], y: [33]}
      - {c: [65], x: [], y: []}
      - {c: [5, 1], x: [5, 17], y: [1]}
      - {c: [17], x: [17], y: [3, 17]}
      - {c: [], x: [], y: []}
      - {c: [0, 1], x: [3], y: [1, 3]}
    inputs: {condition: $c, X: $x, Y: $y}

  - name: long_broadcast
    dtypes: floats
    inputs: {condition: [4099, 3], X: [3], Y: []}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: non_finite
    note: What is not chosen must not leak, as it would from a product with the mask.
    dtypes: floats
    inputs:
      condition: [259]
      X: {shape: [259], special: [nan, inf, -inf]}
      Y: {shape: [259], special: [nan, inf, -inf]}
    backward: {upstream: {special: [inf]}}

  - name: negative_zero
    dtypes: floats
    inputs: {condition: [67], X: {shape: [67], special: [-0.0]}, Y: {shape: [67], special: [-0.0]}}

  - name: extreme_magnitudes
    dtypes: floats
    inputs:
      condition: [67]
      X: {shape: [67], special: [max, min, tiny*eps]}
      Y: {shape: [67], special: [max, min, tiny*eps]}

  - name: integer_limits
    dtypes: integers
    inputs: {condition: [67], X: {shape: [67], special: true}, Y: {shape: [67], special: true}}

  - name: any_strides
    dtypes: [float32]
    inputs:
      condition: {shape: [6, 17], layout: strided}
      X: {shape: [6, 17], layout: transposed}
      Y: [6, 17]

  - name: shapes_do_not_broadcast
    dtypes: [float32]
    inputs: {condition: [2], X: [2, 3], Y: [3]}
    raises: true
