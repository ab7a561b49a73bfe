op: Sigmoid
dtypes: floats
cases:
  - name: ordinary
    inputs: {X: {shape: [5, 67], normal: [0, 3]}}

  - name: tails
    weak: The far tail is only as accurate as 1 is, so zero passes there; the rest is judged sharply.
    inputs: {X: {shape: [257], linspace: [-30, 30]}}

  - name: past_exp_overflow
    inputs:
      X: {shape: [67], normal: [0, 3], special: [12, -12, 50, -50, 89, -89, 104, -104, 710, -710]}

  - name: well_conditioned
    note: Nothing cancels in the gradient here, so its bound is at its tightest.
    dtypes: [float16]
    inputs: {X: {shape: [1031], uniform: [-4, -2]}}

  - name: non_finite
    inputs: {X: {shape: [67], normal: [0, 3], special: [nan, inf, -inf]}}
    backward: false

  - name: zeros
    inputs: {X: {shape: [67], normal: [0, 3], special: [0, -0.0]}}

  - name: small
    inputs:
      X: {shape: [67], normal: [0, 3], special: [1e-3, -1e-4, 1e-6, -1e-8, 1e-12, -1e-20, tiny, -tiny]}

  - name: subnormal
    inputs: {X: {shape: [67], normal: [0, 3], special: [tiny/2, -tiny/4, tiny*eps, -tiny*eps]}}
    backward: false

  - name: large
    inputs:
      X: {shape: [67], normal: [0, 3], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: {shape: $shape, normal: [0, 3]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], normal: [0, 3], layout: $layout}}
