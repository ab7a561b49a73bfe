# Conditions that optimisers simplify.
dtypes: [float32]
cases:
  - name: not_then_where
    dtypes: [float16, float32, int64]
    matrix: {outputs: [[y], [n, y]]}
    inputs: {c: {shape: [3, 1], dtype: bool, values: [[1], [0], [1]]}, a: [3, 17], b: [17]}
    graph:
      - {op: Not, in: [c], out: n}
      - {op: Where, in: [n, a, b], out: y}
    outputs: $outputs

  - name: not_feeds_two_selections
    inputs: {c: {shape: [33], dtype: bool}, a: [33], b: [33]}
    graph:
      - {op: Not, in: [c], out: n}
      - {op: Where, in: [n, a, b], out: p}
      - {op: Where, in: [n, b, a], out: q}

  - name: not_then_where_of_computed_branches
    inputs: {c: {shape: [33], dtype: bool}, x: [33]}
    graph:
      - {op: Not, in: [c], out: n}
      - {op: Neg, in: [x], out: a}
      - {op: Exp, in: [x], out: b}
      - {op: Where, in: [n, a, b], out: y}

  - name: two_nots_then_where
    inputs: {c: {shape: [33], dtype: bool}, a: [33], b: [33]}
    graph:
      - {op: Not, in: [c], out: n}
      - {op: Not, in: [n], out: m}
      - {op: Where, in: [m, a, b], out: y}

  - name: negated_comparison
    note: With NaN, not less is something else than greater or equal.
    matrix: {comparison: [Less, LessOrEqual, Greater, GreaterOrEqual, Equal]}
    inputs: {a: {shape: [67], randint: [0, 3], special: [nan]}, b: {shape: [67], randint: [0, 3]}}
    graph:
      - {op: $comparison, in: [a, b], out: c}
      - {op: Not, in: [c], out: y}

  - name: compared_with_itself
    note: Exporters write the test for NaN this way.
    matrix: {comparison: [Equal, LessOrEqual]}
    inputs: {x: {shape: [33], special: [nan]}, zero: {values: 0, const: true}}
    graph:
      - {op: $comparison, in: [x, x], out: c}
      - {op: Where, in: [c, x, zero], out: y}

  - name: selection_like_a_maximum
    note: Unlike Max, this says what a NaN gives.
    inputs: {a: {shape: [67], special: [nan]}, b: {shape: [67], special: [nan]}}
    graph:
      - {op: Greater, in: [a, b], out: c}
      - {op: Where, in: [c, a, b], out: y}

  - name: constant_condition
    note: The branch that is never taken still shapes the result.
    matrix: {condition: [0, 1]}
    inputs: {c: {values: $condition, dtype: bool, const: true}, a: [17], b: [3, 1]}
    graph:
      - {op: Where, in: [c, a, b], out: t}
      - {op: Neg, in: [t], out: y}

  - name: both_branches_alike
    inputs: {c: {shape: [3, 17], dtype: bool}, x: [17]}
    graph:
      - {op: Where, in: [c, x, x], out: t}
      - {op: Neg, in: [t], out: y}

  - name: neutral_flag_broadcasts
    dtypes: [bool]
    matrix: {operator: [And, Or, Xor], flag: [0, 1]}
    inputs: {x: [17], c: {shape: [2, 1], values: $flag, const: true}}
    graph:
      - {op: $operator, in: [x, c], out: t}
      - {op: Not, in: [t], out: y}

  - name: mask_as_a_factor
    note: Unlike a selection, a product with 0 keeps NaN.
    inputs: {c: {shape: [67], dtype: bool}, x: {shape: [67], special: [nan, inf]}}
    graph:
      - {op: Cast, in: [c], out: m, attrs: {to: float32}}
      - {op: Mul, in: [x, m], out: y}
    backward: false
