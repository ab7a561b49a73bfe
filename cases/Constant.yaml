op: Constant
cases:
  - name: tensor
    dtypes: all
    attrs: {value: {values: [[1, 0, 1], [0, 0, 1]]}}

  - name: fractions
    dtypes: floats
    attrs: {value: {values: [0.1, -2.7, 3.14159265358979]}}

  - name: float_limits
    dtypes: floats
    attrs: {value: {values: [nan, inf, -inf, -0.0, max, tiny]}}

  - name: integer_limits
    dtypes: integers
    attrs: {value: {values: [min, max, max-1]}}

  - name: degenerate
    matrix: {values: [2.5, []]}
    attrs: {value: {values: $values}}

  - {name: one_float, attrs: {value_float: 0.1}}
  - {name: floats, attrs: {value_floats: [0.1, -3]}}
  - {name: one_integer, dtypes: [int64], attrs: {value_int: 9007199254740993}}
  - {name: integers, dtypes: [int64], attrs: {value_ints: [-1, 9007199254740993]}}
