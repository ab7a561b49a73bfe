op: BitShift
dtypes: integers
opset: 28   # the first with signed types, and with a result for every count
cases:
  - name: ordinary
    attrs: {direction: LEFT}
    inputs: {X: {shape: [5, 67], randint: [min, max]}, Y: [5, 67]}

  - name: broadcast_both_ways
    attrs: {direction: LEFT}
    inputs: {X: {shape: [4, 1, 17], randint: [min, max]}, Y: [5, 1]}

  - name: broadcasts
    dtypes: [uint32]
    matrix:
      - {a: [3, 4, 17], b: [17]}
      - {a: [], b: [5, 33]}
      - {a: [5, 33], b: [1]}
      - {a: [2, 1, 5, 1], b: [3, 1, 7]}
      - {a: [1, 1], b: []}
      - {a: [0, 3], b: [1, 3]}
    attrs: {direction: LEFT}
    inputs: {X: {shape: $a, randint: [min, max]}, Y: $b}

  - name: both_directions
    matrix: {direction: [LEFT, RIGHT]}
    attrs: {direction: $direction}
    inputs: {X: {shape: [259], randint: [min, max]}, Y: [259]}

  - name: every_count
    note: A count past the width shifts every bit out.
    matrix: {direction: [LEFT, RIGHT]}
    attrs: {direction: $direction}
    inputs: {X: {shape: [3, 1], randint: [min, max]}, Y: {shape: [70], linspace: [0, 69]}}

  - name: negative_count
    dtypes: signed
    matrix: {direction: [LEFT, RIGHT]}
    attrs: {direction: $direction}
    inputs: {X: {shape: [33], randint: [min, max]}, Y: {shape: [33], values: [-1, -8, -64, min]}}

  - name: first_opset
    opset: 11
    dtypes: unsigned
    attrs: {direction: RIGHT}
    inputs: {X: {shape: [67], randint: [min, max]}, Y: [67]}

  - name: unknown_direction
    dtypes: [uint8]
    attrs: {direction: UP}
    inputs: {X: [3], Y: [3]}
    raises: true

  - name: any_strides
    dtypes: [uint32]
    attrs: {direction: LEFT}
    inputs:
      X: {shape: [6, 17], randint: [min, max], layout: transposed}
      Y: {shape: [6, 17], layout: strided}

  - name: shapes_do_not_broadcast
    dtypes: [uint32]
    attrs: {direction: LEFT}
    inputs: {X: [2, 3], Y: [2]}
    raises: true
