op: Mod
dtypes: floats
cases:
  - name: ordinary
    attrs: {fmod: 1}
    inputs: {A: {shape: [5, 67], normal: [8, 10]}, B: [5, 67]}

  - name: broadcast_both_ways
    weak: In bfloat16 the whole quotient is often within a rounding of the next one.
    attrs: {fmod: 1}
    inputs: {A: {shape: [4, 1, 17], normal: [8, 10]}, B: [5, 1]}

  - name: broadcasts
    dtypes: [float32]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    attrs: {fmod: 1}
    inputs: {A: {shape: $a, normal: [8, 10]}, B: $b}

  - name: long_broadcast
    note: The second gradient is a sum of 4,099 terms.
    attrs: {fmod: 1}
    inputs: {A: {shape: [4099, 3], normal: [8, 10]}, B: [3]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: non_finite
    attrs: {fmod: 1}
    inputs:
      A: {shape: [259], normal: [8, 10], special: [nan, inf, -inf]}
      B: {shape: [259], special: [nan, inf, -inf]}
    backward: false

  - name: signs
    opset: 28
    matrix: {fmod: [0, 1]}
    attrs: {fmod: $fmod}
    inputs:
      A: {shape: [259], normal: [0, 10]}
      B: {shape: [259], values: [0.7, -0.7, 2.5, -3, 11]}

  - name: special_operands
    opset: 28
    matrix: {fmod: [0, 1]}
    attrs: {fmod: $fmod}
    inputs:
      A: {shape: [35], values: [0, -0.0, 2.5, -2.5, inf, -inf, nan]}
      B: {shape: [35], values: [0, 1.5, -1.5, inf, -inf]}
    backward: false

  - name: huge_quotient
    opset: 28
    matrix: {fmod: [0, 1]}
    attrs: {fmod: $fmod}
    inputs:
      A: {shape: [35], values: [max, max/3, -max/7]}
      B: {shape: [35], values: [0.25, 3, 0.7, tiny, -11]}
    backward: false

  - name: integers
    dtypes: integers
    matrix: {fmod: [0, 1]}
    attrs: {fmod: $fmod}
    inputs: {A: [5, 67], B: {shape: [5, 67], values: [1, 2, 3, 7, 10, 16]}}

  - name: negative_integers
    dtypes: signed
    matrix: {fmod: [0, 1]}
    attrs: {fmod: $fmod}
    inputs: {A: [5, 67], B: {shape: [5, 67], values: [-1, -2, 3, -7, 10, -16]}}

  - name: large_integers
    dtypes: integers
    matrix: {fmod: [0, 1]}
    attrs: {fmod: $fmod}
    inputs:
      A: {shape: [67], randint: [min+1, max]}
      B: {shape: [67], values: [1, 3, 10, max/3, max]}

  - name: integer_by_zero
    weak: No result is prescribed; only a crash or a hang fails.
    dtypes: [int32, uint8]
    attrs: {fmod: 0}
    inputs: {A: {values: [7, 0]}, B: {values: [0, 0]}}

  - name: lowest_by_minus_one
    note: The first quotient overflows, so any value or an error passes, and a crash does not.
    dtypes: signed
    attrs: {fmod: 0}
    inputs: {A: {values: [min, 6]}, B: {values: [-1, -1]}}

  - name: fmod_vector_nan
    note: 2^127 is an exact multiple of 0.25, so the remainder is 0 in every lane. The 16 vector lanes are wrong and the scalar tail is right.
    opset: 13
    dtypes: [float32]
    attrs: {fmod: 1}
    inputs:
      A: {shape: [17], values: [1.7014118346046923e+38]}
      B: {shape: [17], values: [0.25]}
    backward: false
    expect:
      C: {shape: [17], values: [0.0]}

  - name: unknown_fmod
    dtypes: [int32]
    attrs: {fmod: 2}
    inputs: {A: [3], B: [3]}
    raises: true

  - name: any_strides
    dtypes: [float32]
    attrs: {fmod: 1}
    inputs:
      A: {shape: [6, 17], normal: [8, 10], layout: transposed}
      B: {shape: [6, 17], layout: strided}

  - name: shapes_do_not_broadcast
    dtypes: [float32]
    attrs: {fmod: 1}
    inputs: {A: [2, 3], B: [2]}
    raises: true
