op: Equal
dtypes: [floats, integers]
cases:
  - name: ordinary
    inputs: {A: {shape: [5, 67], randint: [-3, 4]}, B: {shape: [5, 67], randint: [-3, 4]}}

  - name: broadcast_both_ways
    inputs: {A: {shape: [4, 1, 17], randint: [-3, 4]}, B: {shape: [5, 1], randint: [-3, 4]}}

  - name: broadcasts
    dtypes: [float32]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    inputs: {A: {shape: $a, randint: [-3, 4]}, B: {shape: $b, randint: [-3, 4]}}

  - name: non_finite
    dtypes: floats
    inputs:
      A: {shape: [259], randint: [-3, 4], special: [nan, inf, -inf]}
      B: {shape: [259], randint: [-3, 4], special: [nan, inf, -inf]}
    backward: false

  - name: neighbours
    dtypes: floats
    inputs:
      A: {shape: [35], values: [1, 1+eps, 1-eps/2, 0, -0.0]}
      B: {shape: [35], values: [1, 1+eps, 0, -0.0, tiny*eps, -tiny, 1]}

  - name: edge_values
    dtypes: floats
    inputs: {A: {shape: [1031], special: true}, B: {shape: [1031], special: true}}

  - name: integer_limits
    dtypes: integers
    inputs: {A: {shape: [259], special: true}, B: {shape: [259], special: true}}

  - name: close_large_integers
    dtypes: [int32, int64, uint32, uint64]
    inputs: {A: {shape: [67], randint: [max-4, max]}, B: {shape: [67], randint: [max-4, max]}}

  - name: booleans
    dtypes: [bool]
    inputs: {A: [5, 67], B: [67]}

  - name: any_strides
    dtypes: [float32]
    inputs:
      A: {shape: [6, 17], randint: [-3, 4], layout: transposed}
      B: {shape: [6, 17], randint: [-3, 4], layout: strided}

  - name: shapes_do_not_broadcast
    dtypes: [float32]
    inputs: {A: [2, 3], B: [2]}
    raises: true
