# Valid models that the ONNX front end rejects, without calling it a limit.
format: 1
known:
  - reason: The operator is built from float32 constants, which do not match a 16-bit input.
    example: "Celu of float16 [1] is rejected: the arguments' element types differ. The right value is 1."
    versions: ["2026.5.1"]
    checks:
      - {op: Celu, case: tails, dtype: [float16, bfloat16]}
      - {op: AffineGrid, case: volumes, dtype: [float16, bfloat16]}

  - reason: BatchNormalization wants its parameters in the input's type; since opset 15 they may have their own.
    example: "float16 X with float32 scale, B, mean and variance is rejected."
    versions: ["2026.5.1"]
    op: BatchNormalization
    case: float32_parameters

  - reason: GatherElements wants indices as large as the data along every other axis; ONNX lets them be smaller.
    example: "[[1, 2], [3, 4]] with indices [[1]] along axis 1 is rejected; the right value is [[2]]."
    versions: ["2026.5.1"]
    op: GatherElements
    case: indices_smaller_than_data

  - reason: Mod of floats with fmod=0, which opset 28 allows, is still rejected.
    example: "float32 with fmod=0 gives \"`fmod` attribute must be set to 1\"."
    versions: ["2026.5.1"]
    op: Mod
    case: [signs, huge_quotient]
    params: {fmod: 0}

  - reason: QLinearConv applies the filters' scales along axis 1 of w, where ONNX has one for each filter, on axis 0.
    example: "w of shape [16, 1, 3, 3] with 16 scales is rejected; [16, 16, 3, 3] gives wrong values."
    versions: ["2026.5.1"]
    op: QLinearConv
    case: constant_filters

  - reason: QLinearMatMul reads every scale as a scalar; ONNX allows one for each row or column.
    example: "a of shape [5, 17] with 5 scales gives \"Scalar value can't be derived from a node with [5]\"."
    versions: ["2026.5.1"]
    op: QLinearMatMul
    checks:
      - {case: per_row_and_column, params: {rows: [[5]]}}
      - {case: [per_row_and_column, batches], params: {columns: [[5], [4, 1, 5]]}}

  - reason: QLinearMatMul looks for a second axis in a vector.
    example: "a of shape [17] gives \"axis 1 out of tensor range\"."
    versions: ["2026.5.1"]
    op: QLinearMatMul
    case: batches
    params: {a: [[17]]}
