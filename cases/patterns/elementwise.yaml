# Short chains of arithmetic that optimisers simplify. An operator on either side of the one in
# question keeps it away from the graph's inputs and outputs, where most rewrites do not apply.
dtypes: [float32]
cases:
  - name: divmul_int
    note: Integer 1/2 truncates to 0, and 0*6 = 0.
    opset: 14
    dtypes: [int64]
    inputs:
      x: {shape: [1], values: [6]}
      o: {shape: [], values: [1], const: true}
      d: {shape: [1], values: [2]}
    graph:
      - {op: Div, in: [o, d], out: r}
      - {op: Mul, in: [r, x], out: y}
    backward: false
    expect:
      y: {shape: [1], values: [0]}

  - name: cast_divmul
    note: (1/d)*x.
    opset: 14
    dtypes: [float32]
    inputs:
      x: {shape: [2], values: [2.0, 4.0]}
      o: {shape: [], values: [1.0], const: true}
      d: {shape: [2], values: [1.0, 2.0]}
    graph:
      - {op: Cast, in: [x], out: m, attrs: {to: 1}}
      - {op: Div, in: [o, d], out: r}
      - {op: Mul, in: [r, m], out: y}
    backward: false
    expect:
      y: {shape: [2], values: [2.0, 2.0]}

  - name: reciprocal_times
    note: (1/d)·x may become x/d in floats, and not in integers.
    dtypes: [float16, float32, float64, int32, int64]
    matrix: [{left: r, right: x}, {left: x, right: r}]
    inputs: {x: [3, 17], one: {values: 1, const: true}, d: {shape: [3, 17], uniform: [1, 4]}}
    graph:
      - {op: Div, in: [one, d], out: r}
      - {op: Mul, in: [$left, $right], out: y}

  - name: reciprocal_times_computed
    note: The other factor comes from a node, which may stand before the division or after it.
    matrix: {producer: [Neg, Relu]}
    inputs: {x: [3, 17], one: {values: 1, const: true}, d: {shape: [3, 17], uniform: [1, 4]}}
    graph:
      - {op: $producer, in: [x], out: m}
      - {op: Div, in: [one, d], out: r}
      - {op: Mul, in: [r, m], out: y}

  - name: reciprocal_is_also_an_output
    inputs: {x: [17], one: {values: 1, const: true}, d: {shape: [17], uniform: [1, 4]}}
    graph:
      - {op: Div, in: [one, d], out: r}
      - {op: Mul, in: [r, x], out: y}
    outputs: [r, y]

  - name: reciprocal_adds_axes
    inputs: {x: [17], one: {shape: [1, 1], values: 1, const: true}, d: {shape: [17], uniform: [1, 4]}}
    graph:
      - {op: Div, in: [one, d], out: r}
      - {op: Mul, in: [r, x], out: y}

  - name: neutral_constant
    note: Only some of these leave x as it is; 0 - x and 1 / x do not.
    dtypes: [float16, float32, int64]
    matrix:
      - {operator: Add, value: 0, left: t, right: c}
      - {operator: Add, value: 0, left: c, right: t}
      - {operator: Sub, value: 0, left: t, right: c}
      - {operator: Sub, value: 0, left: c, right: t}
      - {operator: Mul, value: 1, left: c, right: t}
      - {operator: Div, value: 1, left: t, right: c}
      - {operator: Div, value: 1, left: c, right: t}
      - {operator: Pow, value: 1, left: t, right: c}
    inputs: {x: {shape: [3, 17], uniform: [1, 5]}, c: {values: $value, const: true}}
    graph: &between
      - {op: Abs, in: [x], out: t}
      - {op: $operator, in: [$left, $right], out: u}
      - {op: Neg, in: [u], out: y}

  - name: neutral_constant_broadcasts
    note: The values stay and the shape does not.
    matrix:
      - {operator: Add, value: 0, shape: [1, 1, 1], left: t, right: c}
      - {operator: Add, value: 0, shape: [3, 1], left: c, right: t}
      - {operator: Add, value: 0, shape: [0, 1], left: t, right: c}
      - {operator: Sub, value: 0, shape: [1, 1], left: t, right: c}
      - {operator: Mul, value: 1, shape: [1, 1], left: c, right: t}
      - {operator: Mul, value: 1, shape: [2, 17], left: t, right: c}
      - {operator: Div, value: 1, shape: [1, 1], left: t, right: c}
    inputs: {x: [17], c: {shape: $shape, values: $value, const: true}}
    graph: *between

  - name: nearly_neutral_constant
    note: Each of these is 0 or 1 once it is rounded to float32.
    dtypes: [float64]
    matrix:
      - {operator: Add, value: 1e-50, scale: 1e-50, left: t, right: c}
      - {operator: Sub, value: 1e-50, scale: 1e-50, left: t, right: c}
      - {operator: Mul, value: 1.00000001, scale: 1, left: t, right: c}
      - {operator: Div, value: 1.00000001, scale: 1, left: t, right: c}
    inputs: {x: {shape: [17], normal: [0, $scale]}, c: {values: $value, const: true}}
    graph: *between

  - name: nearly_one_over
    dtypes: [float32, float64]
    inputs: {x: [17], c: {values: 1+100*eps, const: true}, d: {shape: [17], uniform: [1, 4]}}
    graph:
      - {op: Div, in: [c, d], out: r}
      - {op: Mul, in: [r, x], out: y}

  - name: only_partly_neutral
    matrix: [{operator: Add, values: [0, 0, 2]}, {operator: Mul, values: [1, 1, 2]}]
    inputs: {x: [5, 3], c: {values: $values, const: true}}
    graph:
      - {op: $operator, in: [x, c], out: u}
      - {op: Neg, in: [u], out: y}

  - name: times_zero
    note: NaN and infinity times 0 are NaN.
    inputs: {x: {shape: [33], special: [nan, inf, -inf]}, zero: {values: 0, const: true}}
    graph:
      - {op: Mul, in: [x, zero], out: u}
      - {op: Neg, in: [u], out: y}
    backward: false

  - name: with_itself
    note: x - x is not always 0, nor x / x always 1.
    matrix: {operator: [Sub, Div, Add, Mul]}
    inputs: {x: {shape: [33], special: [nan, inf, 0]}}
    graph:
      - {op: $operator, in: [x, x], out: u}
      - {op: Neg, in: [u], out: y}
    backward: false

  - name: square
    note: The gradient arrives twice.
    dtypes: floats
    inputs: {x: [3, 17]}
    graph:
      - {op: Mul, in: [x, x], out: u}
      - {op: Add, in: [u, x], out: y}

  - name: inverse_pair
    note: The second undoes the first for positive numbers only, if at all.
    matrix:
      - {first: Log, second: Exp}
      - {first: Neg, second: Neg}
      - {first: Neg, second: Abs}
      - {first: Sqrt, second: Reciprocal}
      - {first: Reciprocal, second: Reciprocal}
      - {first: Ceil, second: Floor}
    inputs: {x: {shape: [33], normal: [1, 2]}}
    graph:
      - {op: $first, in: [x], out: t}
      - {op: $second, in: [t], out: y}
    backward: false

  - name: root_of_square
    inputs: {x: [33], two: {values: 2, const: true}}
    graph:
      - {op: Pow, in: [x, two], out: t}
      - {op: Sqrt, in: [t], out: y}

  - name: integer_quotient_times_divisor
    dtypes: [int32, int64]
    inputs: {x: [33], c: {values: 4, const: true}}
    graph:
      - {op: Div, in: [x, c], out: t}
      - {op: Mul, in: [t, c], out: y}

  - name: operands_swapped
    note: These are not common subexpressions.
    matrix: {operator: [Sub, Div, Pow]}
    inputs: {a: {shape: [17], uniform: [1, 2]}, b: {shape: [17], uniform: [2, 4]}}
    graph:
      - {op: $operator, in: [a, b], out: p}
      - {op: $operator, in: [b, a], out: q}
      - {op: Sub, in: [p, q], out: y}

  - name: common_subexpression_is_an_output
    inputs: {x: [17]}
    graph:
      - {op: Exp, in: [x], out: p}
      - {op: Exp, in: [x], out: q}
      - {op: Add, in: [p, q], out: y}
    outputs: [p, q, y]

  - name: constants_that_compare_equal
    note: 0 and -0 may not be shared.
    inputs:
      x: {shape: [17], uniform: [1, 2]}
      plus: {values: 0, const: true}
      minus: {values: -0.0, const: true}
    graph:
      - {op: Div, in: [x, plus], out: p}
      - {op: Div, in: [x, minus], out: q}
    backward: false

  - name: folded_constants
    dtypes: [float16, float32, int32, int64]
    inputs: {x: [3, 4], a: {values: [7, -7, 9, -1], const: true}, b: {values: [2, 2, -4, 3], const: true}}
    graph:
      - {op: Div, in: [a, b], out: q}
      - {op: Mod, in: [a, b], out: r, attrs: {fmod: 1}}
      - {op: Mul, in: [x, q], out: t}
      - {op: Add, in: [t, r], out: y}

  - name: cast_there_and_back
    note: The first cast loses something, so the pair is not an identity.
    matrix:
      - {outer: float32, inner: int32, high: 100}
      - {outer: float16, inner: int32, high: 100}
      - {outer: float32, inner: bool, high: 100}
      - {outer: int32, inner: bool, high: 100}
      - {outer: int32, inner: int8, high: 1e5}
      - {outer: int32, inner: uint16, high: 1e5}
      - {outer: int64, inner: int32, high: 1e12}
    inputs: {x: {shape: [33], dtype: $outer, uniform: [-$high, $high]}}
    graph:
      - {op: Cast, in: [x], out: t, attrs: {to: $inner}}
      - {op: Cast, in: [t], out: u, attrs: {to: $outer}}
      - {op: Neg, in: [u], out: y}

  - name: cast_chain
    note: The cast in the middle decides the result.
    matrix:
      - {source: float32, inner: int32, target: bool}
      - {source: float32, inner: int64, target: float16}
      - {source: float32, inner: bool, target: int32}
      - {source: int8, inner: uint8, target: int32}
      - {source: int32, inner: uint32, target: int64}
      - {source: int32, inner: uint8, target: float32}
    inputs: {x: {shape: [33], dtype: $source, uniform: [-3, 3]}}
    graph:
      - {op: Cast, in: [x], out: t, attrs: {to: $inner}}
      - {op: Cast, in: [t], out: y, attrs: {to: $target}}

  - name: cast_to_its_own_type
    dtypes: [float16, float32, int64]
    inputs: {x: [17]}
    graph:
      - {op: Cast, in: [x], out: t, attrs: {to: $dtype}}
      - {op: Cast, in: [t], out: u, attrs: {to: float64}}
      - {op: Cast, in: [u], out: y, attrs: {to: $dtype}}
    outputs: [t, u, y]
