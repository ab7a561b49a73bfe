op: Gelu
dtypes: floats
cases:
  - name: ordinary
    inputs: {X: {shape: [5, 67], normal: [0, 2]}}

  - name: tanh
    attrs: {approximate: tanh}
    inputs: {X: {shape: [5, 67], normal: [0, 2]}}

  - name: where_the_forms_differ
    note: Here the two forms are furthest apart, relative to the result.
    matrix: {approximate: [none, tanh]}
    attrs: {approximate: $approximate}
    inputs: {X: {shape: [257], uniform: [-3.2, -2]}}

  - name: tails
    weak: The far tail is only as accurate as 1 is, so zero passes there; the rest is judged sharply.
    matrix: {approximate: [none, tanh]}
    attrs: {approximate: $approximate}
    inputs: {X: {shape: [257], linspace: [-12, 12]}}

  - name: tanh_large
    attrs: {approximate: tanh}
    inputs:
      X: {shape: [67], normal: [0, 2], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: tanh_non_finite
    attrs: {approximate: tanh}
    inputs: {X: {shape: [67], normal: [0, 2], special: [nan, inf, -inf]}}
    backward: false

  - name: unknown_approximation
    dtypes: [float32]
    attrs: {approximate: sigmoid}
    inputs: {X: [3]}
    raises: true

  - name: non_finite
    inputs: {X: {shape: [67], normal: [0, 2], special: [nan, inf, -inf]}}
    backward: false

  - name: zeros
    inputs: {X: {shape: [67], normal: [0, 2], special: [0, -0.0]}}

  - name: small
    inputs:
      X: {shape: [67], normal: [0, 2], special: [1e-3, -1e-4, 1e-6, -1e-8, 1e-12, -1e-20, tiny, -tiny]}

  - name: subnormal
    inputs: {X: {shape: [67], normal: [0, 2], special: [tiny/2, -tiny/4, tiny*eps, -tiny*eps]}}
    backward: false

  - name: large
    inputs:
      X: {shape: [67], normal: [0, 2], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}

  - name: shapes
    weak: One element in the far tail, where zero passes, can be much of a small tensor.
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {X: {shape: $shape, normal: [0, 2]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {X: {shape: [6, 17], normal: [0, 2], layout: $layout}}
