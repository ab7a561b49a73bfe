op: Pow
dtypes: floats
cases:
  - name: ordinary
    inputs: {X: [5, 67], Y: [5, 67]}

  - name: broadcast_both_ways
    inputs: {X: [4, 1, 17], Y: [5, 1]}

  - name: broadcasts
    dtypes: [float32]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    inputs: {X: $a, Y: $b}

  - name: long_broadcast
    note: The second gradient is a sum of 4,099 terms.
    inputs: {X: [4099, 3], Y: [3]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: non_finite
    inputs:
      X: {shape: [259], special: [nan, inf, -inf]}
      Y: {shape: [259], special: [nan, inf, -inf]}
    backward: false

  - name: negative_base
    inputs: {X: {shape: [259], uniform: [-3, -0.5]}, Y: {shape: [259], randint: [-3, 5]}}
    backward: {wrt: [X]}

  - name: constant_exponent
    dtypes: [float16, float32]
    matrix: {exponent: [0, 1, 2, 3, 0.5, -0.5, -1]}
    inputs: {X: {shape: [67], uniform: [0.25, 4]}, Y: {shape: [], values: $exponent, const: true}}

  - name: constant_exponent_special_base
    note: A square root differs from the power 0.5 at -inf.
    dtypes: [float32]
    matrix: {exponent: [0, 2, 0.5, -0.5]}
    inputs:
      X: {shape: [67], special: [0, -0.0, -1, -2, inf, -inf, nan]}
      Y: {shape: [], values: $exponent, const: true}
    backward: false

  - name: zero_base
    inputs: {X: {shape: [35], values: [0, 1.5]}, Y: {shape: [35], values: [0, 1, 2, 2.5, 3]}}

  - name: special_operands
    inputs:
      X: {shape: [90], values: [0, -0.0, 1, -1, 0.5, -2, inf, -inf, nan]}
      Y: {shape: [90], values: [0, 1, -1, 2, -2, 3, 0.5, inf, -inf, nan]}
    backward: false

  - name: large_exponent
    inputs: {X: {shape: [67], uniform: [0.99, 1.01]}, Y: {shape: [67], uniform: [-500, 500]}}

  - name: exponent_of_another_type
    dtypes: [float32]
    matrix: {type: [int8, uint8, int32, int64, float16, float64]}
    inputs: {X: {shape: [67], uniform: [0.5, 2]}, Y: {shape: [67], dtype: $type, randint: [0, 6]}}

  - name: odd_exponent_past_float32
    dtypes: [float32, float64]
    inputs:
      X: {shape: [17], values: [-1, 1]}
      Y: {shape: [17], dtype: int64, values: [16777217, 16777218, 3]}
    backward: false

  - name: integers
    dtypes: integers
    inputs: {X: {shape: [5, 67], randint: [-9, 10]}, Y: {shape: [5, 67], randint: [0, 9]}}

  - name: integers_past_2_to_the_24
    dtypes: integers
    inputs: {X: {values: [3, -7, 46339]}, Y: {values: [19, 11, 2]}}

  - name: integers_past_2_to_the_53
    dtypes: [int64]
    inputs: {X: {values: [3, -7, 3037000499, max]}, Y: {values: [39, 21, 2, 1]}}

  - name: integer_to_a_float
    dtypes: integers
    inputs: {X: {shape: [67], randint: [-9, 10]}, Y: {shape: [67], dtype: float32, randint: [0, 6]}}

  - name: any_strides
    dtypes: [float32]
    inputs: {X: {shape: [6, 17], layout: transposed}, Y: {shape: [6, 17], layout: strided}}

  - name: shapes_do_not_broadcast
    dtypes: [float32]
    inputs: {X: [2, 3], Y: [2]}
    raises: true

  - name: outside_the_domain
    note: A negative base has no fractional power, and so no gradient either.
    inputs: {X: {values: [-2, 2, -0.5, 3]}, Y: {values: [0.5, 0.5, -1.5, 2.5]}}
