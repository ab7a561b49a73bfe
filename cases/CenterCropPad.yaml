op: CenterCropPad
dtypes: [float32, int64]
cases:
  - name: crop_and_pad
    dtypes: all
    attrs: {axes: [2, 0]}
    inputs: {input_data: [8, 2, 14], shape: {values: [17, 5]}}

  - name: odd_and_even
    matrix: {size: [1, 2, 3, 5, 6, 7, 8]}
    dtypes: [float32]
    inputs: {input_data: [2, 5], shape: {values: [2, $size], const: true}}

  - name: axes
    dtypes: floats
    matrix: {axes: [[0, 2], [-1, 1]]}
    attrs: {axes: $axes}
    inputs: {input_data: [3, 6, 7], shape: {values: [4, 9]}}

  - name: narrow_shape
    dtypes: [float32]
    inputs: {input_data: [2, 5], shape: {values: [3, 4], dtype: int32}}

  - name: empty
    matrix:
      - {from: [3, 4], to: [0, 6]}
      - {from: [0, 4], to: [2, 3]}
    inputs: {input_data: $from, shape: {values: $to}}

  - name: edge_values
    dtypes: [floats, int64]
    inputs: {input_data: {shape: [5, 13], special: true}, shape: {values: [4, 16]}}
