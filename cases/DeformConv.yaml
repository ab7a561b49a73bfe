op: DeformConv
cases:
  - name: plain
    dtypes: floats
    inputs: {X: [2, 3, 6, 7], W: [4, 3, 3, 2], offset: [2, 12, 4, 6]}

  - name: all_attributes
    dtypes: floats
    attrs: {group: 2, offset_group: 3, strides: [2, 1], dilations: [1, 2], pads: [1, 0, 2, 1], kernel_shape: [3, 2]}
    inputs: {X: [2, 6, 7, 6], W: [6, 3, 3, 2], offset: [2, 36, 4, 5], B: [6], mask: [2, 18, 4, 5]}

  - name: ranks
    matrix:
      - {x: [2, 2, 17], w: [3, 2, 3], offset: [2, 3, 15]}
      - {x: [1, 2, 3, 4, 3], w: [2, 2, 2, 2, 2], offset: [1, 24, 2, 3, 2]}
    inputs: {X: $x, W: $w, offset: $offset}

  - name: whole_offsets
    note: Every point is on a pixel, where the offsets' gradient has a kink.
    matrix: {reach: [1, 4]}
    attrs: {pads: [1, 1, 1, 1]}
    inputs: {X: [1, 2, 4, 5], W: [2, 2, 3, 3], offset: {shape: [1, 18, 4, 5], randint: [1 - $reach, $reach]}}
    backward: {wrt: [X, W]}

  - name: far_offsets
    inputs: {X: [1, 2, 4, 5], W: [2, 2, 2, 2], offset: {shape: [1, 8, 3, 4], values: [0.3, -1e10, 0.6, -0.2, 40]}}

  - name: long_sums
    dtypes: floats
    inputs:
      X: {shape: [1, 512, 3, 3], uniform: [0, 1]}
      W: {shape: [2, 512, 3, 3], uniform: [0, 1]}
      offset: {shape: [1, 18, 1, 1], uniform: [0.1, 0.9]}
    backward: {wrt: [W]}

  - name: invalid
    raises: true
    matrix: {offset: [[1, 4, 3, 3], [1, 8, 4, 4]]}
    inputs: {X: [1, 2, 4, 4], W: [2, 2, 2, 2], offset: $offset}
