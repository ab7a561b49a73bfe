dtypes: [float32]
cases:
  - name: values_change_places
    note: Each must be read before the other is overwritten.
    dtypes: all
    matrix: {trips: [2, 3]}
    inputs: {m: {shape: [], values: [$trips]}, a: [17], b: [17]}
    graph:
      - {op: Loop, in: [m, null, a, b], out: [y, z], attrs: {body: {inputs: [i, go, u, v], outputs: [go, v, u]}}}

  - name: counted
    dtypes: [float16, float32]
    matrix: {trips: [0, 1, 5], const: [false, true]}
    inputs: {m: {shape: [], values: [$trips], const: $const}, h: [3, 5], w: {shape: [5, 5], normal: [0, 0.4]}}
    graph:
      - op: Loop
        in: [m, null, h]
        out: [y]
        attrs:
          body: {inputs: [i, go, state], graph: [{op: MatMul, in: [state, w], out: [next]}], outputs: [go, next]}

  - name: until_its_condition_fails
    matrix:
      - {trips: 9, start: true, stop: 3}
      - {trips: 2, start: true, stop: 3}
      - {trips: 9, start: false, stop: 3}
      - {trips: null, start: true, stop: 0}
    inputs:
      m: {shape: [], values: [$trips], when: $trips}
      c: {shape: [], values: [$start]}
      x: [17]
      stop: {shape: [], dtype: int64, values: [$stop]}
    graph:
      - op: Loop
        in: [m, c, x]
        out: [y]
        attrs:
          body:
            inputs: [i, go, total]
            graph: [{op: Add, in: [total, x], out: [more]}, {op: Less, in: [i, stop], out: [again]}]
            outputs: [again, more]

  - name: scan_outputs
    note: An outer value that never changes is still needed in every iteration.
    matrix: {trips: [1, 4]}
    inputs: {m: {shape: [], values: [$trips]}, rows: [4, 5], start: [5], k: {shape: [5], const: true}}
    graph:
      - {op: Neg, in: [k], out: [factor]}
      - op: Loop
        in: [m, null, start]
        out: [last, every, places]
        attrs:
          body:
            inputs: [i, go, total]
            graph:
              - {op: Gather, in: [rows, i], out: [row]}
              - {op: Mul, in: [row, factor], out: [term]}
              - {op: Add, in: [total, term], out: [more]}
            outputs: [go, more, more, i]

  - name: a_value_grows
    inputs: {m: {shape: [], values: [3]}, x: [2, 5]}
    graph:
      - op: Loop
        in: [m, null, x]
        out: [y]
        attrs:
          body:
            inputs: [i, go, all]
            graph: [{op: Concat, in: [all, x], out: [more], attrs: {axis: 0}}]
            outputs: [go, more]

  - name: count_changes
    matrix: {trips: [2, 5, 0, 1]}
    dynamic: [trips]
    inputs: {m: {shape: [], values: [$trips]}, x: [17]}
    graph:
      - op: Loop
        in: [m, null, x]
        out: [y]
        attrs: {body: {inputs: [i, go, total], graph: [{op: Add, in: [total, x], out: [more]}], outputs: [go, more]}}
    backward: false
