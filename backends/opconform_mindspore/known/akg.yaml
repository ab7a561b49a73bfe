known:
  - reason: With AKG, BiasAddGrad of float16 returns the float32 that it sums in.
    example: "BiasAddGrad of float16 shape [2, 3, 2, 3] gives float32; it is float16 without AKG."
    kind: fault
    ordinary: true
    versions: ["2.10.0"]
    backend: "mindspore:akg=true"
    dtype: float16
    symptom: dtype
    checks:
      - {op: BiasAddGrad, case: gradient_operator}
      - {op: BiasAdd, case: channels_first, direction: backward}
    witness:
      op: BiasAddGrad
      attrs: {axis: 1}
      dtypes: [float16]
      inputs: {dy: {shape: [2, 3, 2, 3], values: [1]}}
      backward: false

  - reason: With AKG, MatMul's gradient is wrong for some shapes, or the build server dies. AKG generates its transposes.
    example: "For float16 [9, 4096] by [4096, 7], an element of grad(A) is -1326; the right value is -0.0034."
    kind: fault
    ordinary: true
    versions: ["2.10.0"]
    backend: "mindspore:akg=true"
    depends_on_processor: true
    op: MatMul
    case: MatMul
    params: {k: [17, 4096]}
    direction: backward
    symptom: [crash, wrong]
    max_error: 1600
    witness:
      op: MatMul
      dtypes: [float16]
      inputs:
        A: {shape: [9, 4096], values: [1, -2, 0.5]}
        B: {shape: [4096, 7], values: [1, 2, -1, 0.25, -3]}
      backward: {upstream: {values: [1, -1, 2]}}

  - reason: AKG's build server dies on some of Softmax's gradient graphs.
    example: "The gradient of Softmax along axis 1 of float16 shape [3, 5, 17] raises 'Response is empty'."
    kind: fault
    ordinary: true
    versions: ["2.10.0"]
    backend: "mindspore:akg=true"
    depends_on_processor: true
    op: Softmax
    case: [each_axis, stated_tolerance]
    direction: backward
    symptom: crash
    witness:
      op: Softmax
      attrs: {axis: 1}
      dtypes: [float16]
      inputs: {input: {shape: [3, 5, 17], values: [1, -2, 0.5]}}
      backward: {upstream: {values: [1, -1]}}
