op: SwiGLU
dtypes: floats
cases:
  - name: ordinary
    inputs: {A: {shape: [5, 67], normal: [0, 2]}, B: [5, 67]}

  - name: attributes
    matrix: {alpha: [1.702, -0.5]}
    attrs: {alpha: $alpha}
    inputs: {A: {shape: [5, 67], normal: [0, 2]}, B: [5, 67]}

  - name: negative_gate
    inputs: {A: {shape: [257], uniform: [-3.2, -2]}, B: {shape: [257], normal: [0, 100]}}

  - name: tails
    weak: The far tail is only as accurate as 1 is, so zero passes there; the rest is judged sharply.
    inputs: {A: {shape: [257], linspace: [-30, 30]}, B: [257]}

  - name: non_finite
    inputs:
      A: {shape: [259], special: [nan, inf, -inf]}
      B: {shape: [259], special: [nan, inf, -inf]}
    backward: false

  - name: large
    inputs:
      A: {shape: [67], special: [100, -100, 1e4, -1e4, max/8, -max/8]}
      B: {shape: [67], uniform: [-1, 1]}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {A: $shape, B: $shape}

  - name: any_strides
    dtypes: [float32]
    inputs: {A: {shape: [6, 17], layout: strided}, B: {shape: [6, 17], layout: transposed}}

  - name: shapes_differ
    note: These two inputs do not broadcast.
    dtypes: [float32]
    inputs: {A: [2, 3], B: [3]}
    raises: true
