op: PRelu
dtypes: floats
cases:
  - name: ordinary
    dtypes: all
    inputs: {X: [5, 67], slope: [5, 67]}

  - name: slope_per_channel
    inputs: {X: [2, 3, 5, 17], slope: [3, 1, 1]}

  - name: one_slope
    inputs: {X: [4099], slope: [1]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: broadcasts
    dtypes: [float32]
    matrix:
      - {x: [3, 3, 3], slope: [3]}
      - {x: [2, 33], slope: []}
      - {x: [2, 3, 17], slope: [2, 1, 17]}
      - {x: [4, 17], slope: [17]}
      - {x: [], slope: []}
      - {x: [0, 3], slope: [3]}
    inputs: {X: $x, slope: $slope}

  - name: zeros
    inputs: {X: {shape: [67], special: [0, -0.0]}, slope: {shape: [67], special: [0, 1]}}

  - name: non_finite
    inputs: {X: {shape: [67], special: [nan, inf, -inf]}, slope: [67]}
    backward: false

  - name: non_finite_slope
    note: The slope has no bearing on a positive input.
    inputs: {X: {shape: [67], uniform: [-1, 3]}, slope: {shape: [67], special: [nan, inf, -inf]}}
    backward: false

  - name: large
    inputs:
      X: {shape: [67], special: [100, -300, 1e4, -6e4, max/1000, -max/1000, max/2, max, min]}
      slope: {shape: [67], uniform: [-1, 1]}
    backward: false

  - name: large_integers
    dtypes: integers
    inputs: {X: {shape: [67], randint: [min/4, max/4]}, slope: {shape: [67], randint: [-3, 4]}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided, channels_last]}
    inputs: {X: {shape: [2, 3, 5, 17], layout: $layout}, slope: [3, 1, 1]}

  - name: prelu_slope_bigger
    note: The slope must broadcast one way onto X, so a slope larger than X is invalid.
    opset: 16
    dtypes: [float32]
    inputs:
      X: {shape: [1], values: [-1.0]}
      slope: {shape: [2], values: [1.0, 2.0]}
    raises: true

  - name: slope_does_not_fit
    dtypes: [float32]
    matrix: {slope: [[2], [1, 2, 3]]}
    inputs: {X: [2, 3], slope: $slope}
    raises: true
