op: And
dtypes: [bool]
cases:
  - name: ordinary
    inputs: {A: [5, 67], B: [5, 67]}

  - name: broadcast_both_ways
    inputs: {A: [4, 1, 17], B: [5, 1]}

  - name: broadcasts
    dtypes: [bool]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    inputs: {A: $a, B: $b}

  - name: constant_operand
    matrix: {value: [0, 1]}
    inputs: {A: [3, 17], B: {shape: [], values: $value, const: true}}

  - name: any_strides
    dtypes: [bool]
    inputs: {A: {shape: [6, 17], layout: transposed}, B: {shape: [6, 17], layout: strided}}

  - name: shapes_do_not_broadcast
    dtypes: [bool]
    inputs: {A: [2, 3], B: [2]}
    raises: true
