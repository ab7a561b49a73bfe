# Valid models that the ONNX front end rejects, without calling it a limit.
format: 1
known:
  - reason: The operator is built from float32 constants, which do not match a 16-bit input.
    example: "Celu of float16 [1] is rejected: the arguments' element types differ. The right value is 1."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: Celu, case: [tails, attributes], dtype: [float16, bfloat16], symptom: rejected}
      - {op: AffineGrid, case: volumes, dtype: [float16, bfloat16], symptom: rejected}
      - {op: AffineGrid, case: [images, long_sums], dtype: [bfloat16, float16], symptom: rejected}
      - {op: Celu, dtype: [bfloat16, float16], symptom: rejected}
      - {op: SoftmaxCrossEntropyLoss, case: cross_entropy_in_two_steps, dtype: float16, direction: backward,
         symptom: rejected}
    witness:
      op: AffineGrid
      dtypes: [float16]
      inputs: {theta: {shape: [1, 3, 4], values: [1]}, size: {values: [1, 1, 1, 1, 1], const: true}}
      backward: false

  - reason: BatchNormalization wants its parameters in the input's type; since opset 15 they may have their own.
    example: "float16 X with float32 scale, B, mean and variance is rejected."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    op: BatchNormalization
    case: float32_parameters
    symptom: rejected
    witness:
      op: BatchNormalization
      dtypes: [float32]
      inputs:
        X: {values: [1]}
        scale: {values: [1]}
        B: {values: [1]}
        input_mean: {values: [1]}
        input_var: {values: [1]}
      backward: false

  - reason: GatherElements wants indices as large as the data along every other axis; ONNX lets them be smaller.
    example: "[[1, 2], [3, 4]] with indices [[1]] along axis 1 is rejected; the right value is [[2]]."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: GatherElements, case: indices_smaller_than_data, symptom: rejected}
      - {op: GatherElements, case: empty, dtype: [float32, int64], symptom: rejected}
      - {op: ScatterElements, case: updates_smaller_than_data, dtype: float32, direction: backward, symptom:
         rejected}
    witness:
      op: GatherElements
      attrs: {axis: 1}
      dtypes: [float32]
      inputs: {data: {shape: [2, 2], values: [1, 2, 3, 4]}, indices: {shape: [1, 1], values: [1]}}
      backward: false

  - reason: Mod of floats with fmod=0, which opset 28 allows, is still rejected.
    example: "float32 with fmod=0 gives \"`fmod` attribute must be set to 1\"."
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Mod, case: [signs, huge_quotient], params: {fmod: 0}, symptom: rejected}
      - {op: Mod, case: special_operands, dtype: [bfloat16, float16, float32], direction: forward, symptom:
         rejected}
    witness: {op: Mod, dtypes: [float32], inputs: {A: {values: [1]}, B: {values: [1]}}, backward: false}

  - reason: QLinearConv applies the filters' scales along axis 1 of w, where ONNX has one for each filter, on axis 0.
    example: "w of shape [16, 1, 3, 3] with 16 scales is rejected; [16, 16, 3, 3] gives wrong values."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: QLinearConv, case: constant_filters, symptom: [rejected, wrong], max_error: 2.5}
      - {op: QLinearConv, case: zero_point_per_filter, direction: forward, symptom: wrong, max_error: 1.2}
    witness:
      op: QLinearConv
      dtypes: [int8]
      inputs:
        x: {shape: [1, 1, 1], values: [1]}
        x_scale: {shape: [], values: [1]}
        x_zero_point: {shape: [], values: [1]}
        w: {shape: [2, 1, 1], values: [1]}
        w_scale: {shape: [2], values: [1]}
        w_zero_point: {shape: [2], values: [1]}
        y_scale: {shape: [], values: [1]}
        y_zero_point: {shape: [], values: [1]}

  - reason: QLinearMatMul reads every scale as a scalar; ONNX allows one for each row or column.
    example: "a of shape [5, 17] with 5 scales gives \"Scalar value can't be derived from a node with [5]\"."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    op: QLinearMatMul
    symptom: rejected
    checks:
      - {case: per_row_and_column, params: {rows: [[5]]}}
      - {case: [per_row_and_column, batches], params: {columns: [[5], [4, 1, 5]]}}
    witness:
      op: QLinearMatMul
      dtypes: [int8]
      inputs:
        a: {values: [1]}
        a_scale: {shape: [], values: [1]}
        a_zero_point: {shape: [], values: [1]}
        b: {values: [1]}
        b_scale: {values: [1]}
        b_zero_point: {values: [1]}
        y_scale: {shape: [], values: [1]}
        y_zero_point: {shape: [], values: [1]}

  - reason: QLinearMatMul looks for a second axis in a vector.
    example: "a of shape [17] gives \"axis 1 out of tensor range\"."
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: QLinearMatMul, case: batches, params: {a: [[17]]}, symptom: rejected}
      - {op: QLinearMatMul, case: vector, direction: forward, symptom: rejected}
    witness:
      op: QLinearMatMul
      dtypes: [int8]
      inputs:
        a: {values: [1]}
        a_scale: {shape: [], values: [1]}
        a_zero_point: {shape: [], values: [1]}
        b: {values: [1]}
        b_scale: {shape: [], values: [1]}
        b_zero_point: {shape: [], values: [1]}
        y_scale: {shape: [], values: [1]}
        y_zero_point: {shape: [], values: [1]}

  - reason: On a processor with bfloat16 instructions, a bfloat16 reduction is refused unless its axes are constant.
    example: "ReduceMean of bfloat16 [2, 3] with axes that arrive at run time gives \"Second tensor is not constant\"."
    kind: fault
    versions: ["2026.5.1"]
    depends_on_processor: true
    op: [ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceProd, ReduceSum, ReduceSumSquare]
    dtype: bfloat16
    symptom: rejected
    witness:
      op: ReduceMean
      dtypes: [bfloat16]
      inputs: {data: {shape: [2, 3], values: [1]}, axes: {values: [0]}}
      backward: false
