op: TopK
cases:
  - name: along_axes
    note: No row holds one value twice.
    dtypes: floats
    matrix:
      - {axis: null, k: 4, largest: 1}
      - {axis: 0, k: 2, largest: 0}
      - {axis: -2, k: 6, largest: 1}
    attrs: {axis: $axis, largest: $largest}
    inputs:
      X: {shape: [5, 6, 17], values: [3, 14, 7, 0, 11, 5, 16, 9, 2, 13, 6, 18, 1, 10, 15, 4, 12, 8, 17]}
      K: {values: [$k]}

  - name: close_values
    dtypes: [float16, float32, float64]
    inputs: {X: {shape: [30, 9], linspace: [-3, 3]}, K: {values: [8]}}

  - name: lengths
    matrix:
      - {n: 1, k: 1}
      - {n: 17, k: 1}
      - {n: 33, k: 17}
      - {n: 65, k: 65}
      - {n: 4099, k: 5}
      - {n: 4099, k: 300}
    inputs: {X: [6, $n], K: {values: [$k]}}

  - name: ties
    note: Among equal values the lower index comes first.
    dtypes: [float16, bfloat16, float32, float64, int64]
    matrix:
      - {k: 12, largest: 1}
      - {k: 3, largest: 0}
    attrs: {largest: $largest}
    inputs: {X: {shape: [6, 33], randint: [0, 4]}, K: {values: [$k]}}

  - name: unsorted
    note: The order is open. With one upstream value throughout, the gradient shows exactly which were chosen.
    weak: Any order is right, so a value is judged only by the range of those beside it.
    dtypes: floats
    matrix: {k: [1, 5]}
    attrs: {sorted: 0}
    inputs: {X: {shape: [2, 65], linspace: [-8, 8]}, K: {values: [$k]}}
    backward: {upstream: {values: [1.5]}}

  - name: empty_batch
    inputs: {X: [0, 3], K: {values: [2]}}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    attrs: {axis: 1}
    inputs: {X: {shape: [5, 6, 7], layout: $layout}, K: {values: [3]}}

  - name: infinities
    dtypes: floats
    matrix: {largest: [0, 1]}
    attrs: {largest: $largest}
    inputs: {X: {values: [[1, -inf, max, inf, min], [min, 0, inf, -inf, max]]}, K: {values: [5]}}

  - name: nan_stays_in_its_row
    inputs:
      X: {shape: [23, 17], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, -0.5, 2.5, -4, 0.75, -1.5, 3.5, 5, -0.25, 1.25, 6, -5, 2.25, nan]}
      K: {values: [3]}

  - name: integers
    dtypes: integers
    matrix:
      - {axis: -1, largest: 1}
      - {axis: 0, largest: 0}
    attrs: {axis: $axis, largest: $largest}
    inputs:
      X: {shape: [6, 17], values: [3, 14, 7, 0, 11, 5, 16, 9, 2, 13, 6, 18, 1, 10, 15, 4, 12, 8, 17]}
      K: {values: [4]}

  - name: integer_limits
    dtypes: [int8, uint8, int32, int64, uint64]
    matrix: {largest: [0, 1]}
    attrs: {largest: $largest}
    inputs: {X: {values: [[max-1, min+1, max, min, max-2]]}, K: {values: [3]}}

  - name: k_out_of_range
    matrix: {k: [4, -1]}
    inputs: {X: [2, 3], K: {values: [$k]}}
    raises: true

  - name: axis_out_of_range
    attrs: {axis: 2}
    inputs: {X: [2, 3], K: {values: [1]}}
    raises: true
