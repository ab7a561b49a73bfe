op: ScaledMatMul
dtypes: [float8_e4m3fn, float8_e5m2]
cases:
  - name: float32_scales
    matrix:
      - {rows: [], columns: [], out: float32}
      - {rows: [], columns: [], out: float16}
      - {rows: [17, 1], columns: [1, 48], out: float32}
      - {rows: [17, 1], columns: [1, 48], out: bfloat16}
    attrs: {output_dtype: $out}
    inputs: {a: [17, 64], b: [64, 48], a_scale: {shape: $rows, dtype: float32}, b_scale: {shape: $columns, dtype: float32}}

  - name: bias
    attrs: {output_dtype: bfloat16}
    inputs:
      a: [16, 32]
      b: {shape: [32, 16], dtype: float8_e4m3fn, layout: transposed}
      a_scale: {shape: [], dtype: float32}
      b_scale: {shape: [], dtype: float32}
      bias: {shape: [16], dtype: bfloat16}

  - name: long_sums_of_one_sign
    note: Tensor cores that keep fewer bits than float32 lose the late terms.
    inputs:
      a: {shape: [2, 4096], uniform: [0.5, 2]}
      b: {shape: [4096, 16], uniform: [0.5, 2]}
      a_scale: {shape: [], dtype: float32}
      b_scale: {shape: [], dtype: float32}

  - name: largest_codes
    inputs:
      a: {shape: [3, 32], values: [max, min, max]}
      b: {shape: [32, 16], values: [max]}
      a_scale: {values: 1e-4, dtype: float32}
      b_scale: {values: 1e-4, dtype: float32}

  - name: scales_by_blocks
    dtypes: [narrow, int8]
    matrix: {scale: [float8_e8m0fnu, float8_e4m3fn]}
    attrs: {block_size: 16, output_dtype: bfloat16}
    inputs: {a: [5, 72], b: [72, 6], a_scale: {shape: [5, 5], dtype: $scale}, b_scale: {shape: [5, 6], dtype: $scale}}

  - name: scales_by_tiles
    inputs: {a: [5, 64], b: [64, 48], a_scale: {shape: [5, 4], dtype: float32}, b_scale: {shape: [4, 3], dtype: float32}}

  - name: weights_only
    dtypes: floats
    matrix: {stored: [int4, float4_e2m1fn, float8_e4m3fn], rows: [1, 9]}
    attrs: {block_size: 32}
    inputs: {a: [$rows, 72], b: {shape: [72, 34], dtype: $stored}, b_scale: [3, 34]}

  - name: weights_only_to_float32
    dtypes: [float16, bfloat16, float64]
    attrs: {output_dtype: float32}
    inputs: {a: [5, 512], b: {shape: [512, 6], dtype: int4}, b_scale: [1, 6], bias: [6]}

  - name: weights_only_to_16_bits
    dtypes: [float32]
    attrs: {output_dtype: bfloat16}
    inputs: {a: [5, 64], b: {shape: [64, 6], dtype: int4}, b_scale: [1, 6]}

  - name: unscaled_weights
    dtypes: [float16, bfloat16]
    attrs: {output_dtype: float32}
    inputs: {a: [5, 64], b: {shape: [64, 6], dtype: int4}}

  - name: many_columns_of_one_sign
    note: The activations' gradient adds them all up.
    dtypes: [float16, bfloat16]
    inputs: {a: [2, 3], b: {shape: [3, 4096], dtype: int4, randint: [1, 8]}, b_scale: {shape: [1, 4096], uniform: [0.1, 0.2]}}
    backward: {upstream: {uniform: [0.5, 2]}}
