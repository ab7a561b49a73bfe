op: GlobalAveragePool
cases:
  - name: ranks
    dtypes: floats
    matrix: {x: [[2, 3, 33], [4, 65, 1, 7], [2, 3, 3, 4, 5]]}
    inputs: {X: $x}

  - name: channel_blocks
    matrix: {c: [8, 16, 17], layout: [null, channels_last]}
    inputs: {X: {shape: [2, $c, 7, 7], layout: $layout}}

  - name: edges
    matrix: {x: [[2, 3, 1, 1], [1, 1, 1, 17], [0, 2, 3, 3], [1, 2, 2, 3, 2, 2]]}
    inputs: {X: $x}

  - name: strided
    inputs: {X: {shape: [2, 3, 4, 5], layout: strided}}

  - name: not_finite
    matrix: {x: [[4, 17, 2, 2], [2, 16, 1, 5]]}
    inputs: {X: {shape: $x, special: [nan, inf, -inf]}}

  - name: long_rows
    dtypes: floats
    inputs: {X: {shape: [1, 3, 64, 65], uniform: [10, 30]}}

  - name: large_mean
    inputs: {X: {shape: [2, 3, 17, 17], normal: [1000, 0.1]}}
