format: 1
cases:
  - name: rows
    op: Softmax
    dtypes: [float16, float32]
    matrix: {n: [3, 9]}
    inputs: {input: [2, $n]}
  - name: stated
    op: Neg
    inputs: {X: {values: [1, -2]}}
    expect: {Y: [-1, 2]}
    tolerance: {rtol: 1e-5, atol: 0}
  - name: strided
    op: Neg
    inputs: [{shape: [2, 3], layout: strided}]
  - name: does_not_fit
    op: Add
    inputs: [[2], [3]]
    raises: true
  - name: graph
    inputs: {x: [2, 3], w: {shape: [3], const: true}}
    graph:
      - {op: Add, in: [x, w], out: t}
      - {op: Neg, in: [t], out: y}
    train: {steps: 2, lr: 0.1, update: [x]}
  - name: wrong_in_my_kernels
    op: Abs
    inputs: [{values: [-1, 2]}]
    backward: false
