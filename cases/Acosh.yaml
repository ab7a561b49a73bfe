op: Acosh
dtypes: floats
cases:
  - name: ordinary
    inputs: {input: [5, 67]}

  - name: near_one
    inputs: {input: {shape: [67], special: [1+eps, 1+4*eps, 1.001, 1.01]}}

  - name: edge
    inputs: {input: {shape: [67], special: [1]}}
    backward: false

  - name: outside_the_domain
    inputs: {input: {shape: [67], special: [1-eps/2, 0, -1, -2, -1e4, min]}}

  - name: non_finite
    inputs: {input: {shape: [67], special: [nan, inf, -inf]}}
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
