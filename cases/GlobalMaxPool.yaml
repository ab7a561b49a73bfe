op: GlobalMaxPool
cases:
  - name: ranks
    dtypes: floats
    matrix: {x: [[2, 3, 33], [4, 65, 3, 2], [2, 3, 3, 4, 5]]}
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
    inputs: {X: {shape: [1, 3, 64, 65], normal: [0, 1]}}

  - name: all_negative
    inputs: {X: {shape: [2, 8, 3, 3], uniform: [-100, -1]}}

  - name: negative_infinity
    matrix: {c: [2, 16]}
    inputs: {X: {shape: [1, $c, 3, 3], values: [-.inf]}}
    backward: false

  - name: ties
    inputs: {X: {shape: [4, 8, 2, 2], randint: [0, 4]}}
