dtypes: [float32]
cases:
  - name: either_branch
    dtypes: all
    matrix: {cond: [true, false]}
    inputs: {c: {shape: [], values: [$cond]}, a: [3, 17], b: [3, 17]}
    graph:
      - {op: If, in: [c], out: [y], attrs: {then_branch: {outputs: [a]}, else_branch: {outputs: [b]}}}

  - name: outer_values
    note: An optimiser that does not look inside a body takes these for unused, or folds them away.
    dtypes: [float16, float32]
    matrix: {cond: [true, false], const: [false, true]}
    inputs: {c: {shape: [], values: [$cond], const: $const}, x: [5, 17], w: {shape: [17, 3], const: true}}
    graph:
      - {op: Neg, in: [x], out: [n]}
      - {op: Identity, in: [w], out: [same]}
      - op: If
        in: [c]
        out: [y]
        attrs:
          then_branch: {graph: [{op: MatMul, in: [n, same], out: [p]}], outputs: [p]}
          else_branch: {graph: [{op: Abs, in: [x], out: [a]}, {op: MatMul, in: [a, w], out: [p]}], outputs: [p]}

  - name: step_of_a_fusion_is_used_inside
    note: The product must survive although the Add could swallow it.
    matrix: {cond: [true, false]}
    inputs:
      c: {shape: [], values: [$cond]}
      x: [5, 17]
      w: {shape: [17, 3], const: true}
      b: {shape: [3], const: true}
    graph:
      - {op: MatMul, in: [x, w], out: [p]}
      - {op: Add, in: [p, b], out: [s]}
      - op: If
        in: [c]
        out: [y]
        attrs:
          then_branch: {graph: [{op: Mul, in: [p, s], out: [t]}], outputs: [t]}
          else_branch: {outputs: [s]}

  - name: branches_of_other_shapes
    matrix: {cond: [true, false], shape: [[], [1]]}
    inputs: {c: {shape: $shape, values: [$cond]}, x: [2, 5]}
    graph:
      - op: If
        in: [c]
        out: [y, z]
        attrs:
          then_branch: {graph: [{op: Concat, in: [x, x], out: [t], attrs: {axis: 0}}], outputs: [t, t]}
          else_branch: {graph: [{op: Transpose, in: [x], out: [t]}], outputs: [x, t]}

  - name: nested
    matrix: {outer: [true, false], inner: [true, false], const: [false, true]}
    inputs: {c: {shape: [], values: [$outer], const: $const}, d: {shape: [], dtype: bool, values: [$inner]}, x: [17]}
    graph:
      - op: If
        in: [c]
        out: [y]
        attrs:
          then_branch:
            graph:
              - {op: Neg, in: [x], out: [n]}
              - op: If
                in: [d]
                out: [t]
                attrs:
                  then_branch: {graph: [{op: Mul, in: [n, x], out: [u]}], outputs: [u]}
                  else_branch: {outputs: [n]}
            outputs: [t]
          else_branch: {graph: [{op: Add, in: [x, x], out: [t]}], outputs: [t]}

  - name: condition_from_a_size
    note: Constant folding can decide this one, but only while the size is fixed.
    matrix: {n: [1, 4, 0, 2]}
    dynamic: [n]
    inputs: {x: [$n], one: {shape: [], dtype: int64, values: [1], const: true}}
    graph:
      - {op: Size, in: [x], out: [count]}
      - {op: Greater, in: [count, one], out: [c]}
      - op: If
        in: [c]
        out: [y]
        attrs: {then_branch: {graph: [{op: Neg, in: [x], out: [t]}], outputs: [t]}, else_branch: {outputs: [x]}}
    backward: false

  - name: condition_changes
    matrix: {cond: [true, false]}
    dynamic: [cond]
    inputs: {c: {shape: [], values: [$cond]}, a: [17], b: [17]}
    graph:
      - {op: If, in: [c], out: [y], attrs: {then_branch: {outputs: [a]}, else_branch: {outputs: [b]}}}
    backward: false
