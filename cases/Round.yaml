op: Round
dtypes: floats
cases:
  - name: ordinary
    inputs: {X: {shape: [5, 67], normal: [0, 20]}}

  - name: zeros
    note: Each zero keeps its sign.
    inputs: {X: {shape: [33], values: [0, -0.0, 1, -1, -0.0]}}

  - name: halves_and_wholes
    inputs: {X: {shape: [65], linspace: [-16, 16]}}

  - name: next_to_a_step
    inputs:
      X: {shape: [67], normal: [0, 20], special: [0.5-eps/4, -0.5+eps/4, 0.5+eps/2, 1-eps/2, 1+eps, -1+eps/2, -1-eps]}

  - name: last_fractions
    note: From 1/eps on every number is whole, and adding 0.5 to one rounds.
    inputs:
      X: {shape: [67], normal: [0, 20], special: [1/eps-0.5, 1/eps-1.5, 0.5-1/eps, 1/eps+1, -1/eps-1, 2/eps-1]}
    backward: false

  - name: non_finite
    inputs: {X: {shape: [67], normal: [0, 20], special: [nan, inf, -inf]}}
    backward: false

  - name: small
    inputs:
      X: {shape: [67], normal: [0, 20], special: [1e-3, -1e-4, 1e-6, -1e-8, 1e-12, -1e-20, tiny, -tiny]}

  - name: subnormal
    inputs: {X: {shape: [67], normal: [0, 20], special: [tiny/2, -tiny/4, tiny*eps, -tiny*eps]}}
    backward: false

  - name: large
    inputs:
      X: {shape: [67], normal: [0, 20], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: {shape: $shape, normal: [0, 20]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], normal: [0, 20], layout: $layout}}
