op: BitwiseOr
dtypes: integers
cases:
  - name: ordinary
    inputs: {A: {shape: [5, 67], randint: [min, max]}, B: {shape: [5, 67], randint: [min, max]}}

  - name: broadcast_both_ways
    inputs: {A: {shape: [4, 1, 17], randint: [min, max]}, B: {shape: [5, 1], randint: [min, max]}}

  - name: broadcasts
    dtypes: [int32]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    inputs: {A: {shape: $a, randint: [min, max]}, B: {shape: $b, randint: [min, max]}}

  - name: integer_limits
    dtypes: integers
    inputs: {A: {shape: [259], special: true}, B: {shape: [259], special: true}}

  - name: any_strides
    dtypes: [int32]
    inputs:
      A: {shape: [6, 17], randint: [min, max], layout: transposed}
      B: {shape: [6, 17], randint: [min, max], layout: strided}

  - name: shapes_do_not_broadcast
    dtypes: [int32]
    inputs: {A: [2, 3], B: [2]}
    raises: true
