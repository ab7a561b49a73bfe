# What onnxslim breaks in the built-in graphs:
# opconform run -b onnx-rewriter:function=onnxslim.slim,label=onnx-rewriter -k patterns/ --known known.yaml
format: 1
known:
  - reason: A Mul after a Conv is folded into the filters if its constant has as many elements as there are filters,
      whichever axis it runs along.
    kind: fault
    versions: ["0.1.98"]
    backend: onnx-rewriter
    op: Conv+Mul
    case: conv_then_constant
    direction: forward
    symptom: [wrong, shape]
    witness:
      dtypes: [float32]
      inputs:
        x: {shape: [1, 1, 2], values: [1]}
        w: {shape: [2, 1, 1], values: [1], const: true}
        factors: {values: [2, 3], const: true}
      graph:
        - {op: Conv, in: [x, w], out: [t]}
        - {op: Mul, in: [t, factors], out: [y]}
      backward: false
    gives: [2, 3]

  - reason: A Dropout is removed although its mask is an output of the graph.
    kind: fault
    versions: ["0.1.98"]
    backend: onnx-rewriter
    case: dropout_between
    symptom: rejected
    witness:
      dtypes: [float32]
      inputs: {x: {values: [1]}}
      graph:
        - {op: Neg, in: [x], out: [t]}
        - {op: Dropout, in: [t], out: [y, mask]}
      outputs: [mask]

  - reason: Constants that compare equal are merged, so -0 becomes 0.
    kind: fault
    versions: ["0.1.98"]
    backend: onnx-rewriter
    case: constants_that_compare_equal
    symptom: non-finite
    witness:
      dtypes: [float32]
      inputs:
        x: {values: [1]}
        zero: {shape: [], values: [0.0], const: true}
        minus_zero: {shape: [], values: [-0.0], const: true}
      graph:
        - {op: Div, in: [x, zero], out: [p]}
        - {op: Div, in: [x, minus_zero], out: [q]}
      backward: false
    gives: .inf
