# Activations that optimisers merge, and spelled-out ones that they recognise. A near miss must stay unfused.
dtypes: [float32]
cases:
  - name: relu_clip_f64
    note: Relu then clip to [-1,1].
    opset: 14
    dtypes: [float64]
    inputs:
      x: {shape: [3], values: [-2.0, 0.5, 2.0]}
      a: {shape: [], values: [-1.0], const: true}
      b: {shape: [], values: [1.0], const: true}
    graph:
      - {op: Relu, in: [x], out: t}
      - {op: Clip, in: [t, a, b], out: y}
    backward: false
    expect:
      y: {shape: [3], values: [0.0, 0.5, 1.0]}

  - name: relu_then_clip
    dtypes: [float16, float32, float64, int8, int32]
    matrix: [{low: -1, high: 6}, {low: 2, high: 6}, {low: -4, high: -2}]
    inputs: &limited
      x: {shape: [67], uniform: [-9, 9]}
      low: {values: $low, const: true}
      high: {values: $high, const: true}
    graph: &relu_clip
      - {op: Relu, in: [x], out: t}
      - {op: Clip, in: [t, low, high], out: y}

  - name: relu_then_clip_with_both_outputs
    matrix: [{low: -1, high: 6}]
    inputs: *limited
    graph: *relu_clip
    outputs: [t, y]

  - name: relu_then_clip_without_min
    dtypes: [float32, float64, int32]
    inputs: {x: {shape: [67], uniform: [-9, 9]}, high: {values: 6, const: true}}
    graph:
      - {op: Relu, in: [x], out: t}
      - {op: Clip, in: [t, "", high], out: y}

  - name: relu_then_clip_by_an_input
    inputs: {x: [67], low: {values: -0.5}, high: {values: 1}}
    graph: *relu_clip

  - name: clip_then_relu
    matrix: [{low: -1, high: 6}, {low: -4, high: -2}]
    inputs: *limited
    graph:
      - {op: Clip, in: [x, low, high], out: t}
      - {op: Relu, in: [t], out: y}

  - name: min_then_max
    note: This is a Clip only while the limits are in order.
    matrix: [{low: 0, high: 6}, {low: 3, high: -3}]
    inputs: *limited
    graph:
      - {op: Min, in: [x, high], out: t}
      - {op: Max, in: [t, low], out: y}

  - name: same_input_other_attribute
    note: These are not common subexpressions.
    matrix: {operator: [LeakyRelu, Elu, HardSigmoid]}
    inputs: {x: [33]}
    graph:
      - {op: $operator, in: [x], out: p, attrs: {alpha: 0.1}}
      - {op: $operator, in: [x], out: q, attrs: {alpha: 0.4}}
      - {op: Sub, in: [p, q], out: y}

  - name: times_own_gate
    dtypes: [float16, float32, float64]
    matrix: {gate: [Sigmoid, HardSigmoid, Tanh]}
    inputs: {x: {shape: [67], normal: [0, 3]}}
    graph:
      - {op: $gate, in: [x], out: s}
      - {op: Mul, in: [x, s], out: y}

  - name: quick_gelu
    dtypes: [float16, float32, float64]
    matrix: [{alpha: 1.702, shape: []}, {alpha: -0.5, shape: [1]}]
    inputs: &scaled
      x: {shape: [67], normal: [0, 3]}
      alpha: {shape: $shape, values: $alpha, const: true}
    graph: &quick_gelu
      - {op: Mul, in: [x, alpha], out: t}
      - {op: Sigmoid, in: [t], out: s}
      - {op: Mul, in: [x, s], out: y}

  - name: quick_gelu_with_a_shaped_factor
    matrix: [{alpha: 1.702, shape: [1, 1]}, {alpha: [1.702, 1], shape: [2, 1]}]
    inputs: *scaled
    graph: *quick_gelu

  - name: quick_gelu_gate_is_an_output
    matrix: [{alpha: 1.702, shape: []}]
    inputs: *scaled
    graph: *quick_gelu
    outputs: [s, y]

  - name: gate_of_another_input
    inputs: {x: [67], z: [67]}
    graph:
      - {op: Sigmoid, in: [z], out: s}
      - {op: Mul, in: [x, s], out: y}

  - name: spelled_gelu
    dtypes: [float16, float32]
    matrix: [{root: 1.4142135623730951, one: 1, half: 0.5, shape: []}]
    inputs: &gelu_inputs
      x: {shape: [3, 67], normal: [0, 2]}
      root: {values: $root, const: true}
      one: {shape: $shape, values: $one, const: true}
      half: {values: $half, const: true}
    graph: &gelu
      - {op: Div, in: [x, root], out: a}
      - {op: Erf, in: [a], out: e}
      - {op: Add, in: [e, one], out: b}
      - {op: Mul, in: [x, b], out: c}
      - {op: Mul, in: [c, half], out: y}

  - name: nearly_gelu
    matrix:
      - {root: 1.4142, one: 1, half: 0.5, shape: []}
      - {root: 1.5, one: 1, half: 0.5, shape: []}
      - {root: 1.4142135623730951, one: 2, half: 0.5, shape: []}
      - {root: 1.4142135623730951, one: 1, half: 0.501, shape: []}
      - {root: 1.4142135623730951, one: 1, half: 0.5, shape: [1, 1, 1]}
    inputs: *gelu_inputs
    graph: *gelu

  - name: spelled_gelu_erf_is_an_output
    matrix: [{root: 1.4142135623730951, one: 1, half: 0.5, shape: []}]
    inputs: *gelu_inputs
    graph: *gelu
    outputs: [e, y]

  - name: bias_then_gelu
    dtypes: [float16, float32]
    matrix: {approximate: [none, tanh], bias: [[17], [1], [3, 1]]}
    inputs: {x: [2, 3, 17], bias: {shape: $bias, const: true}}
    graph:
      - {op: Add, in: [x, bias], out: t}
      - {op: Gelu, in: [t], out: y, attrs: {approximate: $approximate}}

  - name: bias_wider_than_the_input
    inputs: {x: [3, 1], bias: {shape: [17], const: true}}
    graph:
      - {op: Add, in: [x, bias], out: t}
      - {op: Gelu, in: [t], out: y}

  - name: spelled_mish
    inputs: {x: {shape: [67], normal: [0, 3]}}
    graph:
      - {op: Softplus, in: [x], out: s}
      - {op: Tanh, in: [s], out: t}
      - {op: Mul, in: [x, t], out: y}

  - name: dropout_between
    matrix: {outputs: [[y], [y, mask], [u, y]]}
    inputs: {x: [3, 17], ratio: {values: 0.5, const: true}}
    graph:
      - {op: Tanh, in: [x], out: t}
      - {op: Dropout, in: [t, ratio], out: [u, mask]}
      - {op: Neg, in: [u], out: y}
    outputs: $outputs
