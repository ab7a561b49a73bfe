op: ConstantOfShape
dtypes: [float32]
cases:
  - name: ones
    dtypes: all
    matrix: {const: [true, false]}
    attrs: {value: {values: [1]}}
    inputs: {input: {values: [3, 17], const: $const}}

  - name: zeros_by_default
    inputs: {input: {values: [2, 3]}}

  - name: float_values
    dtypes: floats
    matrix: {value: [0.1, -0.0, nan, -inf, max]}
    attrs: {value: {values: [$value]}}
    inputs: {input: {values: [33]}}

  - name: integer_limits
    dtypes: integers
    attrs: {value: {values: [max-1]}}
    inputs: {input: {values: [5]}}

  - name: degenerate
    matrix: {shape: [[], [0], [2, 0, 3]], const: [true, false]}
    attrs: {value: {values: [2.5]}}
    inputs: {input: {values: $shape, const: $const}}

  - name: negative_size
    matrix: {shape: [[2, -1], [-2, -3]]}
    inputs: {input: {values: $shape}}
    raises: true
