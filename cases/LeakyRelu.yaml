op: LeakyRelu
dtypes: floats
cases:
  - name: ordinary
    inputs: {X: [5, 67]}

  - name: attributes
    matrix: {alpha: [0.3, 0, -0.5, 2.5]}
    attrs: {alpha: $alpha}
    inputs: {X: [5, 67]}

  - name: non_finite
    inputs: {X: {shape: [67], special: [nan, inf, -inf]}}
    backward: false

  - name: zeros
    weak: At zero either slope is right.
    inputs: {X: {shape: [67], special: [0, -0.0]}}

  - name: small
    inputs: {X: {shape: [67], special: [1e-3, -1e-4, 1e-6, -1e-8, 1e-12, -1e-20, tiny, -tiny]}}

  - name: subnormal
    inputs: {X: {shape: [67], special: [tiny/2, -tiny/4, tiny*eps, -tiny*eps]}}
    backward: false

  - name: large
    inputs:
      X: {shape: [67], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: $shape}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], layout: $layout}}
