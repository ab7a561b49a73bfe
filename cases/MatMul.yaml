op: MatMul
dtypes: floats
cases:
  - name: MatMul
    matrix: {k: [1, 17, 4096]}
    inputs: {a: [9, $k], b: [$k, 7]}

  - name: past_a_vector_width
    inputs: {a: [17, 33], b: [33, 65]}

  - name: ranks
    dtypes: [float16, float32, float64]
    matrix:
      - {a: [33], b: [33]}
      - {a: [17], b: [2, 17, 5]}
      - {a: [2, 5, 17], b: [17]}
      - {a: [2, 3, 5, 9], b: [9, 4]}
      - {a: [5, 9], b: [3, 9, 4]}
    inputs: {a: $a, b: $b}

  - name: both_batches_broadcast
    inputs: {a: [3, 1, 7, 11], b: [1, 4, 11, 6]}

  - name: long_sums_of_one_sign
    note: A 16-bit accumulator stalls here, in the product and in both gradients.
    matrix: [{m: 2, k: 4099, n: 3}, {m: 1031, k: 2, n: 3}, {m: 3, k: 2, n: 1031}]
    inputs:
      a: {shape: [$m, $k], uniform: [0.5, 1.5]}
      b: {shape: [$k, $n], uniform: [0.5, 1.5]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: large_mean
    dtypes: [float32]
    inputs: {a: {shape: [5, 65], normal: [1000, 0.1]}, b: [65, 6]}

  - name: nan_and_infinity
    note: Zero times either is NaN, so a kernel may not skip zeros.
    inputs:
      a: {shape: [33, 2], special: [nan, inf, -inf, 0]}
      b: {shape: [2, 17], special: [0, inf]}
    backward: false

  - name: far_apart_magnitudes
    dtypes: [bfloat16, float32, float64]
    inputs:
      a: {shape: [5, 17], normal: [0, 1e30]}
      b: {shape: [17, 6], normal: [0, 1e-30]}

  - name: products_past_float16
    note: Each product overflows float16; their sum does not.
    dtypes: [float16]
    inputs: {a: {values: [[300, -300]]}, b: {values: [[300], [299]]}}

  - name: empty
    dtypes: [float32]
    matrix:
      - {a: [0, 4], b: [4, 3]}
      - {a: [2, 0], b: [0, 3]}
      - {a: [2, 4], b: [4, 0]}
      - {a: [0, 2, 4], b: [4, 3]}
      - {a: [2, 3, 0], b: [0]}
    inputs: {a: $a, b: $b}

  - name: strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {a: {shape: [2, 9, 17], layout: $layout}, b: {shape: [17, 5], layout: $layout}}

  - name: constant_operand
    note: Runtimes pack a constant operand ahead of time.
    dtypes: [float16, float32]
    matrix: {b: [[33, 17], [33], [2, 33, 17]]}
    inputs: {a: [2, 5, 33], b: {shape: $b, const: true}}

  - name: integers
    dtypes: integers
    matrix: {a: [[2, 9, 33], [33]]}
    inputs: {a: $a, b: [33, 17]}

  - name: integers_past_2_to_the_24
    dtypes: integers
    inputs:
      a: {shape: [5, 9], randint: [16777216, 33554432]}
      b: {shape: [9, 4], randint: [0, 4]}

  - name: integers_past_2_to_the_53
    dtypes: [int64, uint64]
    inputs:
      a: {shape: [5, 9], randint: [9007199254740992, 18014398509481984]}
      b: {shape: [9, 4], randint: [0, 4]}

  - name: shapes_that_do_not_fit
    dtypes: [float32]
    raises: true
    matrix:
      - {a: [2, 3], b: [4, 5]}
      - {a: [2, 3], b: [1, 5]}
      - {a: [2, 2, 3], b: [3, 3, 5]}
      - {a: [], b: [3]}
    inputs: {a: $a, b: $b}
