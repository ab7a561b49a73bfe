op: Tan
dtypes: floats
cases:
  - name: ordinary
    inputs: {input: [5, 67]}

  - name: many_turns
    inputs: {input: {shape: [257], uniform: [-1000, 1000]}}
    backward: false

  - name: multiples_of_half_pi
    weak: Next to a multiple of π/2 the reduced angle is only as accurate as 1 is.
    inputs:
      input: {shape: [67], special: [1.5707963267948966, 3.141592653589793, -4.71238898038469, 355]}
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
