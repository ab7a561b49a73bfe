op: Tanh
dtypes: floats
cases:
  - name: ordinary
    inputs: {input: [5, 67]}

  - name: tails
    weak: A gradient that is taken from the output loses its far tail; the rest is judged sharply.
    inputs: {input: {shape: [257], linspace: [-30, 30]}}

  - name: past_exp_overflow
    inputs: {input: {shape: [67], special: [12, -12, 50, -50, 89, -89, 104, -104, 710, -710]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided, channels_last]}
    inputs: {input: {shape: [2, 3, 5, 17], layout: $layout}}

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
