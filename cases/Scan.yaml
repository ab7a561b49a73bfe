dtypes: [float32]
cases:
  - name: delayed_by_one
    dtypes: all
    inputs: {first: [3], x: [5, 3]}
    graph:
      - op: Scan
        in: [first, x]
        out: [last, y]
        attrs: {num_scan_inputs: 1, body: {inputs: [before, item], outputs: [item, before]}}

  - name: axes_and_directions
    dtypes: [floats, integers]
    matrix:
      - {axis: 0, reads: 1, into: 0, writes: 0}
      - {axis: 1, reads: 0, into: 1, writes: 1}
      - {axis: -1, reads: 1, into: -1, writes: 1}
    inputs: {start: [4], x: [4, 4]}
    graph:
      - op: Scan
        in: [start, x]
        out: [last, y]
        attrs:
          num_scan_inputs: 1
          scan_input_axes: [$axis]
          scan_input_directions: [$reads]
          scan_output_axes: [$into]
          scan_output_directions: [$writes]
          body: {inputs: [total, item], graph: [{op: Add, in: [total, item], out: [more]}], outputs: [more, more]}

  - name: gated_recurrence
    dtypes: [float16, float32]
    matrix: {length: [1, 7]}
    inputs:
      start: [3, 5]
      x: [$length, 3, 5]
      gates: {shape: [$length, 3, 1], uniform: [0, 1]}
      w: {shape: [5, 5], const: true}
    graph:
      - op: Scan
        in: [start, x, gates]
        out: [last, y]
        attrs:
          num_scan_inputs: 2
          body:
            inputs: [state, item, gate]
            graph:
              - {op: Mul, in: [state, gate], out: [kept]}
              - {op: Add, in: [kept, item], out: [next]}
              - {op: MatMul, in: [next, w], out: [read]}
            outputs: [next, read]

  - name: length_changes
    matrix: {length: [3, 9, 1]}
    dynamic: [length]
    inputs: {x: [$length, 5]}
    graph:
      - op: Scan
        in: [x]
        out: [y]
        attrs: {num_scan_inputs: 1, body: {inputs: [item], graph: [{op: Neg, in: [item], out: [t]}], outputs: [t]}}
    backward: false
