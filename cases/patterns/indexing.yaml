# Gathers that optimisers turn into Slice or Split, and gathers beside scatters.
dtypes: [float32]
cases:
  - name: gathers_that_cover_an_axis
    matrix:
      - {first: 0, second: 1, third: 2}
      - {first: 2, second: 0, third: 1}
      - {first: -1, second: -3, third: 1}
      - {first: 0, second: 0, third: 2}
      - {first: [0], second: [1], third: [2]}
      - {first: [0], second: 1, third: [[2]]}
    inputs:
      x: [3, 3, 3]
      i: {values: $first, const: true}
      j: {values: $second, const: true}
      k: {values: $third, const: true}
    graph:
      - {op: Neg, in: x, out: n}
      - {op: Gather, in: [n, i], out: a, attrs: {axis: 1}}
      - {op: Gather, in: [n, j], out: b, attrs: {axis: -2}}
      - {op: Gather, in: [n, k], out: c, attrs: {axis: 1}}

  - name: gather_beside_a_slice
    matrix: {step: [1, 2], start: [1, 0]}
    inputs:
      x: [5, 3]
      i: {values: 0, const: true}
      starts: {values: [$start], const: true}
      ends: {values: [5], const: true}
      axes: {values: [0], const: true}
      steps: {values: [$step], const: true}
    graph:
      - {op: Neg, in: x, out: n}
      - {op: Gather, in: [n, i], out: a}
      - {op: Slice, in: [n, starts, ends, axes, steps], out: b}

  - name: gather_of_a_range
    note: The limit is known only at run time. A range that crosses zero is no slice.
    matrix:
      - {start: 0, limit: 4, delta: 1}
      - {start: 1, limit: 6, delta: 2}
      - {start: -3, limit: 2, delta: 1}
      - {start: 4, limit: -1, delta: -1}
      - {start: 0, limit: -2, delta: 1}
    inputs:
      x: [6, 3]
      start: {values: $start, dtype: int64, const: true}
      limit: {values: $limit, dtype: int64}
      delta: {values: $delta, dtype: int64, const: true}
    graph:
      - {op: Range, in: [start, limit, delta], out: indices}
      - {op: Gather, in: [x, indices], out: y}
    backward: false

  - name: gather_of_a_gather
    dtypes: floats
    inputs: {x: [5, 17], i: {shape: [7], randint: [-5, 5], const: true}, j: {shape: [9], randint: [-7, 7], const: true}}
    graph:
      - {op: Gather, in: [x, i], out: a}
      - {op: Gather, in: [a, j], out: y}

  - name: embedding_bag
    dtypes: floats
    inputs: {table: [11, 17], words: {shape: [13, 5], randint: [0, 11]}, axes: {values: [1], const: true}}
    graph:
      - {op: Gather, in: [table, words], out: rows}
      - {op: ReduceSum, in: [rows, axes], out: y}

  - name: messages_along_edges
    dtypes: floats
    matrix: {reduction: [add, max]}
    inputs:
      nodes: [7, 33]
      sources: {shape: [12, 1], randint: [0, 7]}
      targets: {shape: [12, 1], randint: [0, 7]}
      weights: [12, 33]
    graph:
      - {op: GatherND, in: [nodes, sources], out: read}
      - {op: Mul, in: [read, weights], out: messages}
      - {op: ScatterND, in: [nodes, targets, messages], out: y, attrs: {reduction: $reduction}}

  - name: data_is_read_after_a_scatter
    note: A scatter done in place would change what Sub reads.
    inputs: {x: [4, 3], indices: {values: [[2, 0, 3]]}, updates: [1, 3]}
    graph:
      - {op: Neg, in: x, out: data}
      - {op: ScatterElements, in: [data, indices, updates], out: written}
      - {op: Sub, in: [written, data], out: y}

  - name: boolean_mask
    inputs: {x: [5, 7], mask: {shape: [5, 7], dtype: bool, values: [1, 0, 0, 1]}}
    graph:
      - {op: NonZero, in: mask, out: columns}
      - {op: Transpose, in: columns, out: indices}
      - {op: GatherND, in: [x, indices], out: y}
