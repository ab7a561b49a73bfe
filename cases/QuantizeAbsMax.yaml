op: QuantizeAbsMax
dtypes: floats
cases:
  - name: granularities
    matrix: {to: [float8_e4m3fn, int8], block: [null, [1, 0], [0, 1], [1, 16], [4, 16]]}
    attrs: {to: $to, block_shape: $block}
    inputs: {x: [9, 67]}

  - name: other_codes
    dtypes: [float32]
    matrix: {to: [float8_e5m2, float8_e4m3fnuz, float4_e2m1fn, int4]}
    attrs: {to: $to, block_shape: [1, 1, 0]}
    inputs: {x: [2, 3, 34]}

  - name: one_row_of_zeros
    attrs: {block_shape: [1, 0]}
    inputs: {x: {shape: [5, 33], fill: {value: 0, from: [2, 0], to: [3, 33]}}}

  - name: all_negative
    attrs: {block_shape: [1, 0]}
    inputs: {x: {shape: [5, 33], uniform: [-300, -1]}}

  - name: long_rows
    dtypes: [bfloat16]
    attrs: {block_shape: [1, 0]}
    inputs: {x: [3, 4099]}

  - name: no_rows
    dtypes: [float32]
    attrs: {block_shape: [1, 0]}
    inputs: {x: [0, 8]}
