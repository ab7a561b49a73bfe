op: Col2Im
cases:
  - name: overlapping
    dtypes: all
    inputs: {input: [2, 18, 30], image_shape: {values: [7, 7]}, block_shape: {values: [3, 2]}}

  - name: all_attributes
    dtypes: all
    matrix: {pads: [[2, 1, 2, 1], [1, 2, 3, 0]]}
    attrs: {strides: [2, 1], dilations: [2, 3], pads: $pads}
    inputs: {input: [2, 18, 35], image_shape: {values: [9, 8]}, block_shape: {values: [3, 2]}}

  - name: three_axes
    attrs: {strides: [1, 2, 1], dilations: [2, 1, 1], pads: [1, 0, 0, 0, 1, 1]}
    inputs: {input: [2, 24, 36], image_shape: {values: [4, 5, 5]}, block_shape: {values: [2, 2, 3]}}

  - name: shapes
    matrix:
      - {input: [1, 8, 6], image: [4, 6], block: [2, 2], strides: [2, 2]}  # tiles
      - {input: [1, 8, 6], image: [6, 9], block: [2, 2], strides: [3, 3]}  # gaps
      - {input: [2, 12, 1], image: [3, 4], block: [3, 4], strides: [1, 1]}
      - {input: [2, 3, 17], image: [1, 17], block: [1, 1], strides: [1, 1]}
    attrs: {strides: $strides}
    inputs: {input: $input, image_shape: {values: $image, const: true}, block_shape: {values: $block, const: true}}

  - name: long_sums
    dtypes: floats
    inputs:
      input: {shape: [1, 144, 144], uniform: [0, 1]}
      image_shape: {values: [23, 23]}
      block_shape: {values: [12, 12]}

  - name: not_finite
    attrs: {pads: [1, 1, 1, 1]}
    inputs:
      input: {shape: [2, 8, 36], special: [nan, inf, -inf]}
      image_shape: {values: [5, 5]}
      block_shape: {values: [2, 2]}

  - name: large_integers
    dtypes: [int64]
    inputs:
      input: {shape: [1, 4, 4], values: [9007199254740993, 1, 16777217]}
      image_shape: {values: [3, 3]}
      block_shape: {values: [2, 2]}

  - name: strided
    inputs: {input: {shape: [2, 8, 9], layout: strided}, image_shape: {values: [4, 4]}, block_shape: {values: [2, 2]}}

  - name: invalid
    raises: true
    matrix: {input: [[1, 4, 10], [1, 5, 9]]}
    inputs: {input: $input, image_shape: {values: [4, 4]}, block_shape: {values: [2, 2]}}
