op: Cast
dtypes: floats
cases:
  - name: between_floats
    matrix: {to: [float16, bfloat16, float32, float64]}
    attrs: {to: $to}
    inputs: {input: [5, 67]}

  - name: edge_values_between_floats
    matrix: {to: [float16, bfloat16, float32, float64]}
    attrs: {to: $to}
    inputs: {input: {shape: [67], special: true}}
    backward: false

  - name: ties_go_to_even
    dtypes: [float32, float64]
    matrix: {to: [float16, bfloat16]}
    attrs: {to: $to}
    inputs:
      input: {values: [2049, 2051, -2049, 257, 259, -259, 65519, 65520, 2.98023223876953125e-8]}
    backward: false

  - name: far_below_float16
    note: A conversion that shifts by the difference of the exponents wraps round at 32 or 64.
    dtypes: [float32, float64]
    attrs: {to: float16}
    inputs: {input: {values: [1, 1e-9, 1e-12, 1e-15, 1e-18, 1e-21, 1e-24, -1e-25, 1e-27, 1e-30, 1e-34]}}
    backward: false

  - name: fractions_are_cut_off
    matrix: {to: [int8, int32, int64]}
    attrs: {to: $to}
    inputs: {input: {shape: [67], uniform: [-100, 100], special: [0.99, -0.99, -0.0, 2.5]}}

  - name: floats_to_unsigned
    dtypes: [float16, float32]
    matrix: {to: [uint8, uint16, uint32, uint64]}
    attrs: {to: $to}
    inputs: {input: {shape: [67], uniform: [0, 250]}}

  - name: floats_near_integer_limits
    dtypes: [float32, float64]
    matrix:
      - {to: int16, high: 32767}
      - {to: int32, high: 2.1e9}
      - {to: uint32, high: 4.2e9}
      - {to: int64, high: 9.2e18}
      - {to: uint64, high: 1.8e19}
    attrs: {to: $to}
    inputs: {input: {shape: [33], uniform: [$high/2, $high]}}

  - name: integers_to_floats
    dtypes: integers
    matrix: {to: [bfloat16, float32, float64]}
    attrs: {to: $to}
    inputs: {input: {shape: [259], randint: [min, max]}}

  - name: integers_to_float16
    dtypes: [int16, int32, int64, uint16]
    attrs: {to: float16}
    inputs: {input: {shape: [259], randint: [-70000, 70000]}}

  - name: between_integers
    note: High bits are dropped.
    dtypes: integers
    matrix: {to: [int8, uint16, int32, int64, uint64]}
    attrs: {to: $to}
    inputs: {input: {shape: [67], randint: [min, max], special: true}}

  - name: to_bool
    note: Only zero is false.
    dtypes: all
    attrs: {to: bool}
    inputs: {input: {shape: [67], special: true}}

  - name: from_bool
    dtypes: [bool]
    matrix: {to: [float16, bfloat16, float32, float64, int8, uint64]}
    attrs: {to: $to}
    inputs: {input: [67]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    attrs: {to: float16}
    inputs: {input: $shape}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    attrs: {to: float64}
    inputs: {input: {shape: [6, 17], layout: $layout}}
