op: Gemm
dtypes: floats
cases:
  - name: attributes
    matrix:
      - {transA: 0, transB: 0, a: [17, 33], b: [33, 19], alpha: null, beta: null}
      - {transA: 1, transB: 0, a: [33, 17], b: [33, 19], alpha: 0.7, beta: -1.3}
      - {transA: 0, transB: 1, a: [17, 33], b: [19, 33], alpha: -2, beta: null}
      - {transA: 1, transB: 1, a: [33, 17], b: [19, 33], alpha: null, beta: 0.5}
    attrs: {transA: $transA, transB: $transB, alpha: $alpha, beta: $beta}
    inputs: {a: $a, b: $b, c: [17, 19]}

  - name: square
    note: No shape gives away a transposition that was left out.
    attrs: {transA: 1, transB: 1}
    inputs: {a: [9, 9], b: [9, 9], c: [9]}

  - name: other_ranks
    opset: 29
    dtypes: [float32, float64]
    matrix: [{a: [5], transA: 1, c: [3]}, {a: [2, 5, 5], transA: 0, c: [2, 1, 3]}, {a: [2, 5, 5], transA: 1, c: [3]}]
    attrs: {transA: $transA, transB: 1, alpha: 0.5}
    inputs: {a: $a, b: [3, 5], c: $c}

  - name: bias_broadcasts
    dtypes: [float16, float32]
    matrix: {c: [[], [1], [7], [1, 7], [7, 1]]}
    attrs: {beta: 1.5}
    inputs: {a: [7, 5], b: [5, 7], c: $c}

  - name: no_bias
    attrs: {alpha: 0.3, beta: 2}
    inputs: {a: [5, 65], b: [65, 3]}

  - name: zero_factors
    dtypes: [float32]
    matrix: [{alpha: 0, beta: 2}, {alpha: 2, beta: 0}]
    attrs: {alpha: $alpha, beta: $beta}
    inputs: {a: [5, 9], b: [9, 3], c: [3]}

  - name: long_sums_of_one_sign
    matrix: [{m: 2, k: 4099, n: 3}, {m: 1031, k: 2, n: 3}, {m: 3, k: 2, n: 1031}]
    attrs: {transB: 1}
    inputs:
      a: {shape: [$m, $k], uniform: [0.5, 1.5]}
      b: {shape: [$n, $k], uniform: [0.5, 1.5]}
      c: [$n]
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: alpha_brings_it_into_range
    note: The product alone overflows float16.
    dtypes: [float16]
    attrs: {alpha: 0.001}
    inputs: {a: {shape: [3, 33], normal: [100, 10]}, b: {shape: [33, 5], normal: [100, 10]}}

  - name: nan_and_infinity
    inputs:
      a: {shape: [17, 2], special: [nan, inf, -inf, 0]}
      b: {shape: [2, 9], special: [0]}
      c: {shape: [17, 9], special: [nan, inf, -inf]}
    backward: false

  - name: empty
    dtypes: [float32]
    matrix: [{m: 0, k: 4, n: 3}, {m: 2, k: 0, n: 3}, {m: 2, k: 4, n: 0}]
    attrs: {beta: 2}
    inputs: {a: [$m, $k], b: [$k, $n], c: [$n]}

  - name: strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    attrs: {transA: 1}
    inputs: {a: {shape: [17, 9], layout: $layout}, b: [17, 5], c: {shape: [9, 5], layout: $layout}}

  - name: constant_weights
    note: Runtimes pack a constant operand ahead of time.
    dtypes: [float16, float32]
    matrix: [{transB: 0, b: [33, 17]}, {transB: 1, b: [17, 33]}]
    attrs: {transB: $transB, alpha: 0.5, beta: 3}
    inputs: {a: [5, 33], b: {shape: $b, const: true}, c: {shape: [17], const: true}}

  - name: integers
    dtypes: integers
    attrs: {transA: 1, transB: 1, alpha: 2, beta: 3}
    inputs: {a: [17, 17], b: [17, 17], c: [17]}

  - name: integers_past_2_to_the_24
    dtypes: integers
    attrs: {alpha: 3}
    inputs:
      a: {shape: [5, 3], randint: [16777216, 33554432]}
      b: {shape: [3, 4], randint: [0, 4]}
      c: {shape: [4], randint: [16777216, 33554432]}

  - name: gemm_int64
    note: x*1 = x.
    opset: 13
    dtypes: [int64]
    inputs:
      A: {shape: [1, 1], values: [9007199254740993]}
      B: {shape: [1, 1], values: [1]}
    backward: false
    expect:
      Y: {shape: [1, 1], values: [9007199254740993]}

  - name: bias_past_2_to_the_53
    dtypes: [int64, uint64]
    inputs: {a: [5, 3], b: [3, 4], c: {shape: [4], randint: [9007199254740992, 18014398509481984]}}

  - name: shapes_that_do_not_fit
    dtypes: [float32]
    raises: true
    matrix:
      - {a: [2, 3], b: [4, 5], c: [5]}
      - {a: [2, 3], b: [3, 5], c: [2]}
      - {a: [1, 3], b: [3, 5], c: [2, 5]}
      - {a: [2, 2, 3], b: [3, 5], c: [5]}
    inputs: {a: $a, b: $b, c: $c}
