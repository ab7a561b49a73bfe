# Graphs of data movement that optimisers merge, move or remove.
dtypes: [float32]
cases:
  - name: transpose_pair
    dtypes: [float16, float32, int64]
    matrix: {second: [[2, 0, 1], [1, 2, 0], [0, 2, 1], null], outputs: [[y], [t, y]]}
    inputs: {x: [3, 3, 3]}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: Transpose, in: t, out: y, attrs: {perm: $second}}
    outputs: $outputs

  - name: transposes_around_an_axis
    matrix: {op: [Softmax, LogSoftmax, Hardmax], axis: [0, 1, -1]}
    inputs: {x: [4, 4, 4]}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: $op, in: t, out: u, attrs: {axis: $axis}}
      - {op: Transpose, in: u, out: y, attrs: {perm: [2, 0, 1]}}
    backward: false

  - name: transposes_around_a_broadcast
    matrix: {other: [[], [3], [3, 1], [1, 3, 1], [3, 3, 3]], const: [true, false]}
    inputs: {x: [3, 3, 3], b: {shape: $other, const: $const}}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: Sub, in: [t, b], out: u}
      - {op: Transpose, in: u, out: y, attrs: {perm: [2, 0, 1]}}

  - name: transposes_around_a_second_input
    matrix:
      - {op: Tile, values: [1, 2, 3]}
      - {op: Pad, values: [0, 1, 2, 3, 0, 1]}
      - {op: Pad, values: [0, -1, 2, 0, 0, -1]}
      - {op: ReduceSum, values: [-1]}
      - {op: ReduceMax, values: [0, 2]}
      - {op: Expand, values: [3, 4, 2]}
      - {op: Gather, values: [2, 0]}
      - {op: Reshape, values: [4, 3, 2]}
    inputs: {x: [2, 3, 4], second: {values: $values, dtype: int64, const: true}}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: $op, in: [t, second], out: u}
      - {op: Transpose, in: u, out: y, attrs: {perm: [2, 0, 1]}}

  - name: transposes_around_a_change_of_rank
    matrix:
      - {op: Squeeze, values: [1], perm: [2, 0, 1]}
      - {op: Squeeze, values: [-3], perm: [1, 2, 0]}
      - {op: Unsqueeze, values: [-1], perm: [3, 0, 1, 2, 4]}
      - {op: Unsqueeze, values: [1], perm: [4, 0, 1, 2, 3]}
      - {op: Gather, values: 1, perm: [2, 0, 1]}
      - {op: Reshape, values: [3, 3, 3], perm: [2, 0, 1]}
    inputs: {x: [3, 3, 1, 3], second: {values: $values, dtype: int64, const: true}}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 3, 0]}}
      - {op: $op, in: [t, second], out: u}
      - {op: Transpose, in: u, out: y, attrs: {perm: $perm}}

  - name: transposes_around_a_slice
    matrix: {named: [true, false], index: [int64, int32]}
    inputs:
      x: [4, 4, 4]
      starts: {values: [1, 0], dtype: $index, const: true}
      ends: {values: [4, 2], dtype: $index, const: true}
      axes: {values: [-1, 0], dtype: $index, const: true, when: $named}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: Slice, in: [t, starts, ends, axes], out: u}
      - {op: Transpose, in: u, out: y, attrs: {perm: [2, 0, 1]}}

  - name: transposes_around_padded_axes
    matrix: {axes: [[0], [-1]]}
    inputs: {x: [3, 3, 3], pads: {values: [1, 2], const: true}, axes: {values: $axes, const: true}}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: Pad, in: [t, pads, "", axes], out: u}
      - {op: Transpose, in: u, out: y, attrs: {perm: [2, 0, 1]}}

  - name: transposes_around_split_and_concat
    matrix: {axis: [0, -1]}
    inputs: {x: [4, 4, 4]}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: Split, in: t, out: [a, b], attrs: {axis: $axis, num_outputs: 2}}
      - {op: Concat, in: [b, a, b], out: u, attrs: {axis: 1}}
      - {op: Transpose, in: u, out: y, attrs: {perm: [2, 0, 1]}}

  - name: shape_of_a_transpose
    matrix: {start: [null, 1, -1], end: [null, 2]}
    inputs: {x: [2, 3, 4]}
    graph:
      - {op: Transpose, in: x, out: t, attrs: {perm: [1, 2, 0]}}
      - {op: Shape, in: t, out: y, attrs: {start: $start, end: $end}}

  - name: reshape_chain
    note: A 0 copies a size of the tensor in between, not of the first.
    matrix: {second: [[2, 3, 4], [0, -1], [0, 2, -1], [-1, 0]], outputs: [[y], [r, y]]}
    inputs: {x: [2, 3, 4], first: {values: [4, 6], const: true}, second: {values: $second, const: true}}
    graph:
      - {op: Reshape, in: [x, first], out: r}
      - {op: Reshape, in: [r, second], out: y}
    outputs: $outputs

  - name: empty_reshape_chain
    inputs: {x: [2, 0, 4], first: {values: [0, 8], const: true}, second: {values: [0, 3, 5], const: true}}
    graph:
      - {op: Reshape, in: [x, first], out: r, attrs: {allowzero: 1}}
      - {op: Reshape, in: [r, second], out: y}

  - name: squeeze_and_unsqueeze
    matrix: {axis: [0, 1, -1]}
    inputs: {x: [3, 1, 3], one: {values: [1], const: true}, axis: {values: [$axis], const: true}}
    graph:
      - {op: Squeeze, in: [x, one], out: s}
      - {op: Unsqueeze, in: [s, axis], out: u}
      - {op: Flatten, in: u, out: y}

  - name: reshape_by_a_computed_shape
    matrix: {index: [0, 1, -1]}
    inputs: {x: [2, 3, 4], index: {values: [$index], const: true}, rest: {values: [-1], dtype: int64, const: true}}
    graph:
      - {op: Shape, in: x, out: sizes}
      - {op: Gather, in: [sizes, index], out: size}
      - {op: Concat, in: [size, rest], out: shape, attrs: {axis: 0}}
      - {op: Reshape, in: [x, shape], out: y}

  - name: slice_that_may_do_nothing
    matrix:
      - {start: 0, end: max, step: 1}
      - {start: 0, end: max, step: 2}
      - {start: 0, end: -1, step: 1}
      - {start: 1, end: max, step: 1}
      - {start: 0, end: min, step: -1}
      - {start: -1, end: min, step: -1}
    inputs:
      x: [5, 3]
      starts: {values: [$start], const: true}
      ends: {values: [$end], const: true}
      axes: {values: [0], const: true}
      steps: {values: [$step], const: true}
    graph:
      - {op: Slice, in: [x, starts, ends, axes, steps], out: s}
      - {op: Neg, in: s, out: y}

  - name: stepped_slice_without_axes
    inputs:
      x: [5, 3]
      starts: {values: [0], const: true}
      ends: {values: [max], const: true}
      steps: {values: [2], const: true}
    graph:
      - {op: Slice, in: [x, starts, ends, "", steps], out: s}
      - {op: Neg, in: s, out: y}

  - name: second_input_that_may_do_nothing
    matrix:
      - {op: Expand, values: [1, 3]}
      - {op: Expand, values: [1]}
      - {op: Expand, values: [1, 1, 1]}
      - {op: Expand, values: [2, 1]}
      - {op: Expand, values: [0, 3]}
      - {op: Tile, values: [1, 1]}
      - {op: Pad, values: [0, 0, 0, 0]}
      - {op: Pad, values: [0, 1, 0, -1]}
      - {op: Reshape, values: [0, 0]}
      - {op: Gather, values: [0]}
    inputs: {x: [1, 3], second: {values: $values, dtype: int64, const: true}}
    graph:
      - {op: $op, in: [x, second], out: u}
      - {op: Neg, in: u, out: y}

  - name: concat_of_slices
    matrix: {order: [[a, b], [b, a], [a, a]], cut: [3, 2]}
    inputs:
      x: [6, 6]
      zero: {values: [0], const: true}
      three: {values: [3], const: true}
      cut: {values: [$cut], const: true}
      six: {values: [6], const: true}
    graph:
      - {op: Slice, in: [x, zero, three], out: a}
      - {op: Slice, in: [x, cut, six], out: b}
      - {op: Concat, in: $order, out: y, attrs: {axis: 0}}

  - name: pad_before_a_window
    note: Only zeros can become Conv's padding, and not even those can become MaxPool's.
    matrix: {op: [MaxPool, AveragePool], value: [0, 1.5], own_pads: [null, [1, 0, 0, 1]]}
    inputs:
      x: {shape: [1, 2, 5, 5], normal: [-3, 1]}
      pads: {values: [0, 0, 1, 1, 0, 0, 1, 1], const: true}
      value: {values: $value, const: true}
    graph:
      - {op: Pad, in: [x, pads, value], out: padded}
      - {op: $op, in: padded, out: y, attrs: {kernel_shape: [3, 3], pads: $own_pads}}
    backward: false

  - name: pad_before_conv
    matrix: {mode: [constant, reflect], pads: [[0, 0, 1, 2, 0, 0, 0, 1], [0, 0, -1, 1, 0, 0, 0, 0], [1, 0, 1, 1, 0, 0, 1, 1]]}
    inputs: {x: [2, 2, 5, 5], pads: {values: $pads, const: true}, w: {shape: [3, 2, 3, 3], const: true}}
    graph:
      - {op: Pad, in: [x, pads], out: padded, attrs: {mode: $mode}}
      - {op: Conv, in: [padded, w], out: y}

  - name: identity_between_outputs
    inputs: {x: [3, 4]}
    graph:
      - {op: Neg, in: x, out: a}
      - {op: Identity, in: a, out: b}
      - {op: Identity, in: b, out: c}
    outputs: [a, b, c]

  - name: constant_node_folded
    dtypes: [float32, int64]
    inputs: {x: [2, 3]}
    graph:
      - {op: Constant, out: c, attrs: {value: {values: [[1, 2], [3, 4], [5, 6]]}}}
      - {op: Transpose, in: c, out: t}
      - {op: Add, in: [x, t], out: y}

  - name: feeds_matmul
    matrix: {index: [int64, int32]}
    inputs:
      row: [6]
      shape: {values: [3, 6], dtype: $index, const: true}
      w: [6, 3]
    graph:
      - {op: Expand, in: [row, shape], out: rows}
      - {op: MatMul, in: [rows, w], out: y}

  - name: trains_like_multiplying_by_ones
    matrix: {index: [int64, int32]}
    inputs:
      x: [3, 1]
      w: [3, 3]
      shape: {values: [2, 1, 6], dtype: $index, const: true}
      ones: {shape: [2, 1, 6], values: [1], const: true}
    graph:
      - {op: MatMul, in: [w, x], out: product}
      - {op: Expand, in: [product, shape], out: y}
    equivalent:
      - {op: MatMul, in: [w, x], out: product}
      - {op: Mul, in: [product, ones], out: y}
    train: {steps: 5, lr: 0.1, update: [w]}
