# One compiled graph meets sizes that grow, shrink, and reach 1 and 0, and values that change its form.
dtypes: [float32]
dynamic: [n]
matrix: {n: [5, 33, 1, 0, 8]}
cases:
  - name: broadcast_to_changing_rows
    op: Add
    inputs: [[$n, 17], [17]]

  - name: broadcast_comes_and_goes
    note: A size of 1 broadcasts, where the same axis did not in the call before.
    matrix: [{a: 4, b: 4}, {a: 1, b: 4}, {a: 6, b: 1}, {a: 1, b: 1}, {a: 3, b: 3}]
    dynamic: [a, b]
    op: Mul
    inputs: [[$a, 5], [$b, 5]]

  - name: rows_of_a_product
    op: MatMul
    inputs: [[$n, 17], {shape: [17, 9], const: true}]

  - name: length_of_a_sum
    op: MatMul
    inputs: [[3, $n], [$n, 9]]

  - name: length_of_a_softmax
    op: Softmax
    inputs: [[3, $n]]

  - name: count_of_a_mean
    note: A divisor that is folded on the first call is wrong on the second.
    matrix: {n: [5, 33, 1, 8]}
    op: ReduceMean
    inputs: {data: [3, $n], axes: {values: [1], const: true}}

  - name: rows_of_a_norm
    op: LayerNormalization
    inputs: [[2, $n, 17], {shape: [17], const: true}, {shape: [17], const: true}]

  - name: cache_grows
    op: Concat
    attrs: {axis: 1}
    inputs: [[2, $n, 4], [2, 1, 4]]

  - name: tokens_of_an_embedding
    op: Gather
    inputs: [{shape: [11, 4], const: true}, {shape: [$n], randint: [0, 11]}]

  - name: size_of_an_image
    matrix: [{batch: 1, side: 8}, {batch: 2, side: 13}, {batch: 1, side: 1}, {batch: 3, side: 4}]
    dynamic: [batch, side]
    op: Conv
    attrs: {strides: [2, 2], pads: [1, 1, 1, 1]}
    inputs: [[$batch, 3, $side, $side], {shape: [4, 3, 3, 3], const: true}]

  - name: keys_of_an_attention
    matrix: [{queries: 7, keys: 7}, {queries: 1, keys: 8}, {queries: 1, keys: 33}, {queries: 1, keys: 1}]
    dynamic: [queries, keys]
    inputs: {q: [2, $queries, 8], k: [2, 8, $keys], v: [2, $keys, 8]}
    graph:
      - {op: MatMul, in: [q, k], out: [scores]}
      - {op: Softmax, in: [scores], out: [weights]}
      - {op: MatMul, in: [weights, v], out: [y]}

  - name: shape_is_read_each_time
    inputs: {x: [$n, 3], row: [3]}
    graph:
      - {op: Shape, in: [x], out: [shape]}
      - {op: Expand, in: [row, shape], out: [y]}
    backward: false

  - name: bounds_of_a_slice
    note: The second and third rows give the first one's shape, so that stale bounds raise no error.
    matrix: [{from: 0, to: 3}, {from: 2, to: 5}, {from: -4, to: -1}, {from: 1, to: 9}, {from: 4, to: 4}]
    dynamic: [from, to]
    op: Slice
    inputs: {data: [9, 3], starts: {values: [$from]}, ends: {values: [$to]}}
    backward: false

  - name: shape_of_a_reshape
    matrix: {shape: [[2, 6], [4, 3], [12, 1]]}
    dynamic: [shape]
    op: Reshape
    inputs: {data: [3, 4], shape: {values: $shape}}
    backward: false

  - name: amounts_of_a_pad
    matrix: {pads: [[1, 2], [2, 1], [0, 0]]}
    dynamic: [pads]
    op: Pad
    inputs: {data: [5], pads: {values: $pads}}
    backward: false

  - name: count_of_top_values
    matrix: {k: [2, 5, 1]}
    dynamic: [k]
    op: TopK
    inputs: {X: [3, 9], K: {values: [$k]}}
    backward: false
