op: Asinh
dtypes: floats
cases:
  - name: ordinary
    inputs: {input: {shape: [5, 67], normal: [0, 3]}}

  - name: asinh_grad_large
    note: 1/sqrt(1+x^2) = 1e-20.
    opset: 22
    dtypes: [float32]
    inputs:
      input: {shape: [1], values: [1.0000000200408773e+20]}
    backward: {upstream: {values: [1]}}
    expect:
      grad(input): {shape: [1], values: [9.999999682655225e-21]}

  - name: non_finite
    inputs: {input: {shape: [67], normal: [0, 3], special: [nan, inf, -inf]}}
    backward: false

  - name: zeros
    inputs: {input: {shape: [67], normal: [0, 3], special: [0, -0.0]}}

  - name: small
    inputs:
      input: {shape: [67], normal: [0, 3], special: [1e-3, -1e-4, 1e-6, -1e-8, 1e-12, -1e-20, tiny, -tiny]}

  - name: subnormal
    inputs: {input: {shape: [67], normal: [0, 3], special: [tiny/2, -tiny/4, tiny*eps, -tiny*eps]}}
    backward: false

  - name: large
    inputs:
      input: {shape: [67], normal: [0, 3], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {input: {shape: $shape, normal: [0, 3]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [6, 17], normal: [0, 3], layout: $layout}}
