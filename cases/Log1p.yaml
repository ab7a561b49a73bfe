op: Log1p
dtypes: floats
cases:
  - name: ordinary
    inputs: {input: [5, 67]}

  - name: edge_of_domain
    inputs: {input: {shape: [67], special: [-1, -1+eps/2, -1-eps, -2, min]}}
    backward: false

  - name: outside_the_domain
    inputs: {input: {shape: [67], special: [-2, -100]}}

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
    inputs: {input: {shape: [67], special: [100, 1e4, 6e4, max/1000, max/2, max]}}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {input: $shape}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [6, 17], layout: $layout}}
