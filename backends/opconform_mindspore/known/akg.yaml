known:
  - reason: With AKG, BiasAddGrad of float16 returns the float32 that it sums in.
    example: "BiasAddGrad of float16 shape [2, 3, 2, 3] gives float32; it is float16 without AKG."
    versions: ["2.10.0"]
    backend: mindspore:akg=true
    dtype: float16
    checks:
      - {op: BiasAddGrad, case: gradient_operator}
      - {op: BiasAdd, case: channels_first, direction: backward}

  - reason: With AKG, MatMul's gradient is wrong for some shapes, or the build server dies. AKG generates its transposes.
    example: "For float16 [9, 4096] by [4096, 7], an element of grad(A) is -1326; the right value is -0.0034."
    versions: ["2.10.0"]
    backend: mindspore:akg=true
    status: [fail, crash]
    depends_on_processor: true
    op: MatMul
    case: MatMul
    params: {k: [17, 4096]}
    direction: backward

  - reason: AKG's build server dies on some of Softmax's gradient graphs.
    example: "The gradient of Softmax along axis 1 of float16 shape [3, 5, 17] raises 'Response is empty'."
    versions: ["2.10.0"]
    backend: mindspore:akg=true
    status: crash
    depends_on_processor: true
    op: Softmax
    case: [each_axis, stated_tolerance]
    direction: backward
