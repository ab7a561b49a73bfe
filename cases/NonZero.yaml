op: NonZero
dtypes: [float32, bool]
cases:
  - name: plain
    dtypes: all
    inputs: {X: {shape: [3, 5, 17], randint: [0, 2]}}

  - name: unusual_floats
    note: NaN is not zero, and -0 is.
    dtypes: floats
    inputs: {X: {values: [nan, -0.0, inf, 0, -inf, tiny, -0.5]}}

  - name: high_bits_only
    dtypes: [int64, uint64]
    inputs: {X: {values: [0, 4294967296, 256, min, max]}}

  - name: all_or_none
    matrix: {value: [0, 1], shape: [[1], [65], [2, 1, 3, 2]]}
    inputs: {X: {shape: $shape, values: [$value]}}

  - name: scalar
    matrix: {value: [0, 1]}
    inputs: {X: {values: $value}}

  - name: empty
    matrix: {shape: [[0], [2, 0, 3]]}
    inputs: {X: $shape}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [5, 7], randint: [0, 2], layout: $layout}}
