op: Div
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

  - name: negative_divisor
    inputs: {A: [259], B: {shape: [259], uniform: [-50, -0.1]}}

  - name: edge_values
    dtypes: floats
    inputs: {A: {shape: [1031], special: true}, B: {shape: [1031], special: true}}
    backward: false

  - name: extreme_divisor
    note: The quotient and its gradients are finite, though the square of the divisor is not.
    inputs:
      A: {shape: [33], values: [max/2, tiny*3, -max/4]}
      B: {shape: [33], values: [max/4, tiny*64, max/8]}
    backward: {upstream: {values: [1, -0.5]}}

  - name: integers
    dtypes: integers
    inputs: {A: [5, 67], B: {shape: [5, 67], values: [1, 2, 3, 7, 10, 16]}}

  - name: negative_integers
    dtypes: signed
    inputs: {A: [5, 67], B: {shape: [5, 67], values: [-1, -2, 3, -7, 10, -16]}}

  - name: large_integers
    dtypes: integers
    inputs:
      A: {shape: [67], randint: [min+1, max]}
      B: {shape: [67], values: [1, 3, 10, max/3, max]}

  - name: integer_by_zero
    weak: No result is prescribed; only a crash or a hang fails.
    dtypes: [int32, uint8]
    inputs: {A: {values: [7, 0]}, B: {values: [0, 0]}}

  - name: lowest_by_minus_one
    note: The first quotient overflows, so any value or an error passes, and a crash does not.
    dtypes: signed
    inputs: {A: {values: [min, 6]}, B: {values: [-1, -1]}}

  - name: constant_operand
    dtypes: [float16, float32]
    matrix: {value: [1, 3]}
    inputs: {A: [3, 17], B: {shape: [], values: $value, const: true}}

  - name: div_intmin
    note: The quotient overflows, so no value is prescribed; a wrapped value or an error is acceptable, killing the process is not.
    opset: 14
    dtypes: [int32]
    inputs:
      A: {shape: [1], values: [-2147483648]}
      B: {shape: [1], values: [-1]}
    weak: No result is prescribed.
    backward: false

  - name: any_strides
    dtypes: [float32]
    inputs:
      A: {shape: [6, 17], normal: [0.5, 1], layout: transposed}
      B: {shape: [6, 17], layout: strided}

  - name: shapes_do_not_broadcast
    dtypes: [float32]
    inputs: {A: [2, 3], B: [2]}
    raises: true
