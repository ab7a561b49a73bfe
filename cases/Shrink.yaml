op: Shrink
dtypes: floats
cases:
  - name: ordinary
    inputs: {input: [5, 67]}

  - name: attributes
    matrix:
      - {lambd: 1.5, bias: 1.5}
      - {lambd: 0.3, bias: 0.1}
      - {lambd: 0, bias: -0.7}
      - {lambd: 0.25, bias: 2}
    attrs: {lambd: $lambd, bias: $bias}
    inputs: {input: [5, 67]}

  - name: hard
    dtypes: [float16, float32, float64]
    attrs: {lambd: 1.5}
    inputs: {input: {shape: [250], linspace: [-10, 10]}}
    tolerance: exact

  - name: soft
    dtypes: [float16, float32, float64]
    attrs: {lambd: 1.5, bias: 1.5}
    inputs: {input: {shape: [250], linspace: [-10, 10]}}
    tolerance: {ulp: 1}

  - name: bias_differs_from_threshold
    dtypes: [float16, float32, float64]
    attrs: {lambd: 1.5, bias: 0.25}
    inputs: {input: {shape: [250], linspace: [-10, 10]}}

  - name: at_the_threshold
    inputs: {input: {shape: [67], special: [0.5, -0.5, 0.5+eps/2, -0.5-eps/2]}}

  - name: integer_attributes
    dtypes: integers
    attrs: {lambd: 5, bias: 2}
    inputs: {input: [5, 67]}

  - name: fractional_bias_on_integers
    dtypes: [int8, int32]
    attrs: {lambd: 2.5, bias: 1.5}
    inputs: {input: [67]}

  - name: shrink_int64
    note: x > lambd gives x - bias, and bias is 0.
    opset: 9
    dtypes: [int64]
    inputs:
      input: {shape: [1], values: [16777217]}
    backward: false
    expect:
      output: {shape: [1], values: [16777217]}

  - name: non_finite
    inputs: {input: {shape: [67], special: [nan, inf, -inf]}}
    backward: false

  - name: zeros
    inputs: {input: {shape: [67], special: [0, -0.0]}}

  - name: small
    inputs: {input: {shape: [67], special: [1e-3, -1e-4, 1e-6, -1e-8, 1e-12, -1e-20, tiny, -tiny]}}

  - name: large
    inputs:
      input: {shape: [67], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: integers
    dtypes: integers
    inputs: {input: [5, 67]}

  - name: integer_limits
    dtypes: integers
    inputs: {input: {shape: [67], special: true}}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {input: $shape}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [6, 17], layout: $layout}}
