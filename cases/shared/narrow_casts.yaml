# Every code, every tie between two codes, and the numbers just beside each tie. Most counts are odd, so that
# the last byte of a packed tensor is half full.
op: Cast
backward: false
cases:
  - name: to_float8
    dtypes: floats
    matrix: {to: [float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz], saturate: [1, 0]}
    opset: 24
    attrs: {to: $to, saturate: $saturate}
    inputs: {input: {every: $to}}

  - name: far_out_of_range
    dtypes: [float32]
    matrix: {to: [float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz], saturate: [1, 0], opset: [21, 24]}
    opset: $opset
    attrs: {to: $to, saturate: $saturate}
    inputs: {input: {shape: [67], special: true}}

  - name: to_a_power_of_two
    dtypes: [bfloat16, float32, float64]
    matrix: {mode: [up, down, nearest], saturate: [1, 0]}
    attrs: {to: float8_e8m0fnu, round_mode: $mode, saturate: $saturate}
    inputs: {input: {every: float8_e8m0fnu}}

  - name: to_small_floats
    dtypes: floats
    matrix: {to: [float6_e2m3fn, float6_e3m2fn, float4_e2m1fn]}
    attrs: {to: $to}
    inputs: {input: {every: $to}}

  - name: small_floats_saturate
    dtypes: [float32]
    matrix: {to: [float6_e2m3fn, float6_e3m2fn, float4_e2m1fn]}
    attrs: {to: $to}
    inputs: {input: {values: [100, -100, 1e30, inf, -inf, 1e-30, -1e-30]}}

  - name: to_small_integers
    dtypes: [float16, float32, int8, uint8, int64]
    matrix: {to: [int4, uint4, int2, uint2]}
    attrs: {to: $to}
    inputs: {input: {every: $to}}

  - name: high_bits_are_dropped
    dtypes: [int8, uint8, int32]
    matrix: {to: [int4, uint2]}
    attrs: {to: $to}
    inputs: {input: {shape: [67], randint: [min, max]}}

  - name: integers_to_float8
    dtypes: [int16]
    matrix: {to: [float8_e4m3fn, float8_e5m2], saturate: [1, 0]}
    attrs: {to: $to, saturate: $saturate}
    inputs: {input: {shape: [1001], linspace: [-500, 500]}}

  - name: widened
    dtypes: narrow
    matrix: {to: [float16, bfloat16, float32, float64, int32, bool]}
    attrs: {to: $to}
    inputs: {input: {every: $dtype}}

  - name: to_another_narrow_type
    dtypes: [float8_e4m3fn, float8_e5m2, float8_e5m2fnuz]
    matrix: {to: [float8_e4m3fn, float8_e4m3fnuz, float8_e5m2], saturate: [1, 0]}
    opset: 24
    attrs: {to: $to, saturate: $saturate}
    inputs: {input: {every: $dtype}}

  - name: to_a_wider_narrow_type
    dtypes: [float8_e4m3fnuz, float4_e2m1fn, int4]
    matrix: {to: [float8_e4m3fn, float8_e5m2]}
    attrs: {to: $to}
    inputs: {input: {every: $dtype}}

  - name: counts
    dtypes: [float32]
    matrix: {to: [float8_e4m3fn, float4_e2m1fn, int4, uint2], shape: [[], [1], [3], [3, 3], [0, 3]]}
    attrs: {to: $to}
    inputs: {input: {shape: $shape, randint: [1, 4]}}

  - name: like_a_narrow_type
    op: CastLike
    dtypes: [float32]
    matrix:
      - {to: float8_e4m3fn, saturate: 1}
      - {to: float8_e4m3fn, saturate: 0}
      - {to: float8_e5m2, saturate: 0}
      - {to: float4_e2m1fn, saturate: null}
      - {to: int4, saturate: null}
    attrs: {saturate: $saturate}
    inputs: {input: {every: $to}, target_type: {shape: [1], dtype: $to}}

  - name: like_a_power_of_two
    op: CastLike
    dtypes: [float32]
    attrs: {round_mode: down}
    inputs: {input: {shape: [67], uniform: [0.01, 100]}, target_type: {shape: [1], dtype: float8_e8m0fnu}}

  - name: like_float32
    op: CastLike
    dtypes: narrow
    inputs: {input: {every: $dtype}, target_type: {shape: [1], dtype: float32}}

  - name: not_finite
    op: $op
    dtypes: float8s
    matrix: {op: [IsNaN, IsInf]}
    inputs: [{every: $dtype}]

  - name: one_infinity
    op: IsInf
    dtypes: [float8_e5m2]
    matrix: [{negative: 0, positive: 1}, {negative: 1, positive: 0}]
    attrs: {detect_negative: $negative, detect_positive: $positive}
    inputs: [{every: $dtype}]
