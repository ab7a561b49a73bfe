op: Expm1
dtypes: floats
cases:
  - name: ordinary
    inputs: {input: [5, 67]}

  - name: wide_range
    inputs: {input: {shape: [257], linspace: [-9, 9]}}

  - name: near_overflow_half
    dtypes: [float16]
    inputs: {input: {shape: [67], values: [10, 11, 11.08, 11.1, 11.7, 11.8, -9.7, -11.7, -16, -18]}}
    backward: false

  - name: near_overflow_single
    dtypes: [bfloat16, float32]
    inputs:
      input: {shape: [67], values: [80, 88, 88.5, 88.72, 88.73, 89.4, 89.5, -87, -89.4, -100, -105]}
    backward: false

  - name: near_overflow_double
    dtypes: [float64]
    inputs:
      input: {shape: [67], values: [700, 709, 709.78, 709.79, 710.4, 710.5, -708, -710.4, -740, -746]}
    backward: false

  - name: well_conditioned
    note: Nothing cancels in the gradient here, so its bound is at its tightest.
    dtypes: [float16]
    inputs: {input: {shape: [1031], uniform: [-0.1, 0.1]}}

  - name: non_finite
    inputs: {input: {shape: [67], special: [nan, inf, -inf]}}
    backward: false

  - name: zeros
    inputs: {input: {shape: [67], special: [0, -0.0]}}

  - name: small
    inputs: {input: {shape: [67], special: [1e-3, -1e-4, 1e-6, -1e-8, 1e-12, -1e-20, tiny, -tiny]}}

  - name: subnormal
    inputs: {input: {shape: [67], special: [tiny/2, -tiny/4, tiny*eps, -tiny*eps]}}
    backward: false

  - name: large
    inputs:
      input: {shape: [67], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {input: $shape}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [6, 17], layout: $layout}}
