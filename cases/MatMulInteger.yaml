op: MatMulInteger
dtypes: [uint8, int8]
cases:
  - name: small_values
    matrix: {weights: [int8, uint8], m: [1, 5], k: [1, 33]}
    inputs: {A: [$m, $k], B: {shape: [$k, 17], dtype: $weights}}

  - name: zero_points
    matrix: {weights: [int8, uint8], zeros: [[], [17]]}
    inputs:
      A: [5, 65]
      B: {shape: [65, 17], dtype: $weights}
      a_zero_point: {values: 117}
      b_zero_point: {shape: $zeros, dtype: $weights, randint: [1, 100]}

  - name: zero_point_per_row
    inputs: {A: [4, 4], B: [4, 4], a_zero_point: [4]}

  - name: zero_points_per_batch
    inputs: {A: [2, 3, 5], B: [2, 5, 4], b_zero_point: [2, 1, 4]}

  - name: constant_weights
    inputs: {A: [5, 33], B: {shape: [33, 17], const: true}, a_zero_point: [], b_zero_point: {shape: [], const: true}}

  - name: whole_range
    note: Two such products overflow the 16 bits that some vector instructions add them in.
    matrix: {weights: [int8, uint8]}
    inputs: {A: {shape: [5, 64], randint: [-128, 256]}, B: {shape: [64, 17], dtype: $weights, randint: [-128, 256]}}

  - name: past_float32
    note: The sums pass 2^24.
    inputs: {A: {shape: [2, 4099], values: [max, max-1, max]}, B: {shape: [4099, 3], values: [max, max-2]}}

  - name: shapes
    matrix:
      - {a: [2, 1, 3, 5], b: [4, 5, 2]}
      - {a: [3, 5], b: [2, 5, 4]}
      - {a: [5], b: [5, 4]}
      - {a: [3, 5], b: [5]}
      - {a: [5], b: [5]}
      - {a: [0, 5], b: [5, 4]}
      - {a: [3, 0], b: [0, 4]}
    inputs: {A: $a, B: $b, a_zero_point: {values: 3}}

  - name: strided
    dtypes: [int8]
    matrix: {layout: [transposed, strided]}
    inputs: {A: {shape: [5, 33], layout: $layout}, B: {shape: [33, 17], layout: $layout}}

  - name: shapes_disagree
    inputs: {A: [3, 4], B: [5, 2]}
    raises: true
