dtypes: [float16, float32]
cases:
  - name: sum_of_residuals
    note: The product's rounding is shared by every term.
    dtypes: floats
    inputs: {x: [6, 257], a: [6, 1], b: [6, 1], axes: {values: [1], const: true}}
    graph:
      - {op: Mul, in: [a, b], out: product}
      - {op: Sub, in: [x, product], out: residual}
      - {op: ReduceSum, in: [residual, axes], out: y}

  - name: sum_of_deviations
    note: Zero, but for the mean's rounding, which every term shares.
    dtypes: floats
    inputs: {x: {shape: [6, 257], normal: [3, 1]}, axes: {values: [1], const: true}}
    graph:
      - {op: ReduceMean, in: [x, axes], out: mean}
      - {op: Sub, in: [x, mean], out: deviation}
      - {op: ReduceSum, in: [deviation, axes], out: y}
    outputs: [y, deviation]

  - name: between_transposes
    matrix: {reduce: [ReduceSum, ReduceMean, ReduceMax, ReduceL2, ReduceLogSumExp], axes: [[1], [0, -1]]}
    dtypes: [float32]
    inputs: {x: [3, 4, 5, 6], axes: {values: $axes, const: true}}
    graph:
      - {op: Transpose, in: [x], out: moved, attrs: {perm: [0, 3, 1, 2]}}
      - {op: $reduce, in: [moved, axes], out: reduced}
      - {op: Transpose, in: [reduced], out: y, attrs: {perm: [0, 2, 3, 1]}}

  - name: dropped_axis_after_transpose
    matrix: {reduce: [ReduceSum, ReduceMin, ReduceProd]}
    dtypes: [float32]
    inputs: {x: [4, 4, 4], axes: {values: [1], const: true}}
    graph:
      - {op: Transpose, in: [x], out: moved, attrs: {perm: [2, 0, 1]}}
      - {op: $reduce, in: [moved, axes], out: reduced, attrs: {keepdims: 0}}
      - {op: Transpose, in: [reduced], out: y}
    outputs: [y, moved]

  - name: no_axes_after_transpose
    matrix: {reduce: [ReduceSum, ReduceSumSquare], noop: [0, 1]}
    dtypes: [float32]
    inputs: {x: [3, 4, 5]}
    graph:
      - {op: Transpose, in: [x], out: moved, attrs: {perm: [2, 0, 1]}}
      - {op: $reduce, in: [moved], out: reduced, attrs: {noop_with_empty_axes: $noop}}
      - {op: Transpose, in: [reduced], out: y, attrs: {perm: [1, 2, 0]}}

  - name: position_after_transpose
    matrix: {find: [ArgMax, ArgMin], keepdims: [0, 1]}
    dtypes: [float32]
    inputs: {x: {shape: [4, 5, 6], randint: [0, 4]}}
    graph:
      - {op: Transpose, in: [x], out: moved, attrs: {perm: [2, 0, 1]}}
      - {op: $find, in: [moved], out: y, attrs: {axis: -1, keepdims: $keepdims, select_last_index: 1}}

  - name: one_after_another
    note: Two sums or two maxima may be merged into one; two sums of squares may not.
    matrix: {reduce: [ReduceSum, ReduceMean, ReduceMax, ReduceSumSquare]}
    inputs: {x: [3, 4, 5], axes: {values: [1], const: true}}
    graph:
      - {op: $reduce, in: [x, axes], out: once, attrs: {keepdims: 0}}
      - {op: $reduce, in: [once, axes], out: y, attrs: {keepdims: 0}}

  - name: maximum_of_a_scaled_tensor
    note: A factor moves past a maximum only if it is positive.
    matrix: {factor: [-1, 1, 2]}
    dtypes: [float32]
    inputs: {x: [5, 17], factor: {shape: [], values: [$factor], const: true}, axes: {values: [1], const: true}}
    graph:
      - {op: Mul, in: [x, factor], out: scaled}
      - {op: ReduceMax, in: [scaled, axes], out: y}

  - name: length_is_the_root_of_squares
    inputs: {x: [5, 17], axes: {values: [1], const: true}}
    graph:
      - {op: ReduceL2, in: [x, axes], out: y}
    equivalent:
      - {op: Mul, in: [x, x], out: squares}
      - {op: ReduceSum, in: [squares, axes], out: total}
      - {op: Sqrt, in: [total], out: y}

  - name: log_sum_exp_written_out
    inputs: {x: [5, 17], axes: {values: [1], const: true}}
    graph:
      - {op: ReduceLogSumExp, in: [x, axes], out: y}
    equivalent:
      - {op: Exp, in: [x], out: weights}
      - {op: ReduceLogSum, in: [weights, axes], out: y}

  - name: unsorted_top_values_are_the_right_ones
    inputs: {x: {shape: [2, 33], linspace: [9, 1]}, k: {values: [4], const: true}}
    graph:
      - {op: TopK, in: [x, k], out: [values, indices], attrs: {sorted: 0, largest: 0}}
    backward: {upstream: {values: [1]}}
