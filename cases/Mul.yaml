op: Mul
dtypes: floats
cases:
  - name: ordinary
    inputs: {A: {shape: [5, 67], normal: [0.5, 1]}, B: [5, 67]}

  - name: broadcast_both_ways
    inputs: {A: {shape: [4, 1, 17], normal: [0.5, 1]}, B: [5, 1]}

  - name: broadcasts
    dtypes: [float32]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    inputs: {A: {shape: $a, normal: [0.5, 1]}, B: $b}

  - name: long_broadcast
    note: The second gradient is a sum of 4,099 terms.
    inputs: {A: {shape: [4099, 3], normal: [0.5, 1]}, B: [3]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: non_finite
    inputs:
      A: {shape: [259], normal: [0.5, 1], special: [nan, inf, -inf]}
      B: {shape: [259], special: [nan, inf, -inf]}
    backward: false

  - name: edge_values
    dtypes: floats
    inputs: {A: {shape: [1031], special: true}, B: {shape: [1031], special: true}}
    backward: false

  - name: integers
    dtypes: integers
    inputs: {A: {shape: [5, 67], randint: [-11, 12]}, B: {shape: [5, 67], randint: [-11, 12]}}

  - name: large_integers
    dtypes: integers
    inputs: {A: {shape: [67], randint: [max/8, max/4]}, B: {shape: [67], randint: [-3, 4]}}

  - name: integer_limits
    note: Results that do not fit wrap around.
    dtypes: integers
    inputs: {A: {shape: [259], special: true}, B: {shape: [259], special: true}}

  - name: constant_operand
    dtypes: [float16, float32]
    matrix: {value: [0, 1, 0.1]}
    inputs: {A: [3, 17], B: {shape: [], values: $value, const: true}}

  - name: any_strides
    dtypes: [float32]
    inputs:
      A: {shape: [6, 17], normal: [0.5, 1], layout: transposed}
      B: {shape: [6, 17], layout: strided}

  - name: shapes_do_not_broadcast
    dtypes: [float32]
    inputs: {A: [2, 3], B: [2]}
    raises: true
