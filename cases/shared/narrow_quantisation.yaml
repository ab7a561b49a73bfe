backward: false
cases:
  - name: every_tie
    op: QuantizeLinear
    dtypes: [float16, bfloat16, float32]
    matrix:
      to: [float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz, float6_e2m3fn, float6_e3m2fn, float4_e2m1fn, int4, uint4, int2, uint2]
    inputs: {x: {every: $to}, y_scale: {values: 1}, y_zero_point: {values: 0, dtype: $to}}

  - name: not_saturated
    op: QuantizeLinear
    dtypes: [float16, bfloat16, float32]
    matrix: {to: [float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz]}
    attrs: {saturate: 0, output_dtype: $to}
    inputs: {x: {every: $to}, y_scale: {values: 0.5}}

  - name: per_axis
    op: QuantizeLinear
    dtypes: [float16, float32]
    matrix: {to: [float8_e4m3fn, float4_e2m1fn, int4], axis: [0, 1]}
    attrs: {axis: $axis, output_dtype: $to}
    inputs: {x: [7, 7, 3], y_scale: {shape: [7], uniform: [0.2, 0.6]}}

  - name: blocked
    op: QuantizeLinear
    dtypes: [float16, float32]
    matrix: {to: [int4, uint4, int2], axis: [0, 1]}
    attrs: {axis: $axis, block_size: 4}
    inputs: {x: [9, 11], y_scale: {shape: &scales [3+6*$axis, 11-8*$axis], uniform: [0.2, 0.6]}, y_zero_point: {shape: *scales, dtype: $to}}

  - name: scales_of_8_bits
    op: QuantizeLinear
    dtypes: [bfloat16, float32]
    matrix: {to: [float8_e4m3fn, float4_e2m1fn]}
    attrs: {block_size: 32, output_dtype: $to}
    inputs: {x: [3, 65], y_scale: {shape: [3, 3], dtype: float8_e8m0fnu, uniform: [0.1, 1]}}

  - name: every_code
    op: DequantizeLinear
    dtypes: narrow
    matrix: {real: [float16, bfloat16, float32]}
    inputs: {x: {every: $dtype}, x_scale: {values: 0.3, dtype: $real}}

  - name: by_blocks
    op: DequantizeLinear
    dtypes: [int4, uint4, int2, uint2]
    matrix: [{axis: 0, scales: [3, 11]}, {axis: 1, scales: [9, 3]}]
    attrs: {axis: $axis, block_size: 4}
    inputs: {x: [9, 11], x_scale: {shape: $scales, dtype: float32}, x_zero_point: $scales}

  - name: by_scales_of_8_bits
    op: DequantizeLinear
    dtypes: narrow
    attrs: {axis: 0, block_size: 32, output_dtype: bfloat16}
    inputs: {x: [65, 3], x_scale: {shape: [3, 3], dtype: float8_e8m0fnu}}

  - name: product
    op: QLinearMatMul
    dtypes: float8s
    inputs:
      a: [5, 33]
      a_scale: {values: 0.3, dtype: float32}
      a_zero_point: {values: 0}
      b: [33, 7]
      b_scale: {values: 0.7, dtype: float32}
      b_zero_point: {values: 0}
      y_scale: {values: 0.11, dtype: float32}
      y_zero_point: {values: 0}

  - name: weights_of_4_bits
    note: A runtime may fuse the two into one kernel that reads packed weights.
    dtypes: [float16, float32]
    matrix: {rows: [1, 9], stored: [int4, uint4]}
    inputs:
      w: {shape: [96, 17], dtype: $stored, const: true}
      scales: {shape: [3, 17], dtype: $dtype, const: true}
      x: [$rows, 96]
    graph:
      - {op: Identity, in: [x], out: [activations]}
      - {op: DequantizeLinear, in: [w, scales], out: [weights], attrs: {axis: 0, block_size: 32}}
      - {op: MatMul, in: [activations, weights], out: [y]}

  - name: round_trip
    dtypes: [float32]
    matrix: {to: [float8_e4m3fn, float8_e5m2, int4]}
    inputs: {x: [5, 33], scale: {values: 0.37, const: true}, zero: {values: 0, dtype: $to, const: true}}
    graph:
      - {op: QuantizeLinear, in: [x, scale, zero], out: [codes]}
      - {op: DequantizeLinear, in: [codes, scale, zero], out: [y]}
