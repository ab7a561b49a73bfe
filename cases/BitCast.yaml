op: BitCast
cases:
  - name: 8_bits
    dtypes: [int8, uint8, float8_e4m3fn, float8_e5m2, float8_e8m0fnu]
    matrix: {to: [int8, uint8, float8_e4m3fn, float8_e8m0fnu]}
    attrs: {to: $to}
    inputs: {input: {shape: [3, 67], special: true}}

  - name: 16_bits
    dtypes: [int16, uint16, float16, bfloat16]
    matrix: {to: [int16, float16, bfloat16]}
    attrs: {to: $to}
    inputs: {input: {shape: [3, 67], special: true}}

  - name: any_bits
    dtypes: [int16, uint16]
    attrs: {to: float16}
    inputs: {input: {shape: [67], randint: [0, 31744]}}

  - name: 32_bits
    dtypes: [int32, uint32, float32]
    matrix: {to: [int32, uint32, float32]}
    attrs: {to: $to}
    inputs: {input: {shape: [3, 67], special: true}}

  - name: 64_bits
    dtypes: [int64, uint64, float64]
    matrix: {to: [int64, float64]}
    attrs: {to: $to}
    inputs: {input: {shape: [3, 67], special: true}}

  - name: 4_bits
    dtypes: [int4, uint4, float4_e2m1fn]
    matrix: {to: [int4, float4_e2m1fn]}
    attrs: {to: $to}
    inputs: {input: {every: $dtype}}

  - name: from_bool
    dtypes: [bool]
    attrs: {to: uint8}
    inputs: {input: [67]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3]]}
    attrs: {to: int32}
    inputs: {input: $shape}
