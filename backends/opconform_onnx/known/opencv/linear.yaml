format: 1
known:
  - reason: Gemm mishandles the operands of other ranks than 2 that opset 29 allows.
    example: 'float32 Gemm, on A = [1] of shape [1, 1, 1], B = [1] of shape [1, 1], fails: Y: shape is [1, 1],
      expected [1, 1, 1].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Gemm, case: other_ranks, dtype: [float32, float64], symptom: rejected}
      - {op: Gemm, case: other_ranks, dtype: float32, direction: forward, symptom: shape}
    witness:
      op: Gemm
      opset: 29
      dtypes: [float32]
      inputs:
        A: {shape: [1, 1, 1], values: [1.0]}
        B: {shape: [1, 1], values: [1.0]}
      backward: false

  - reason: Einsum with one operand crashes unless it sums over an axis.
    example: float32 Einsum with equation ij, on Inputs0 = [1] of shape [1, 1], kills the process.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: Einsum, case: [diagonals, one_operand], dtype: [float32, float64], symptom: crash}
    witness:
      op: Einsum
      attrs: {equation: ij}
      dtypes: [float32]
      inputs:
        Inputs0: {shape: [1, 1], values: [1.0]}
      backward: false

  - reason: Einsum refuses scalars, empty operands, some diagonals, and operands or ellipses of different ranks.
    example: float32 Einsum with equation iii->i, on Inputs0 of shape [2, 2, 2], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Einsum, case: [diagonals, ellipsis, empty, three_operands, two_operands], symptom: rejected}
    witness:
      op: Einsum
      attrs: {equation: "iii->i"}
      dtypes: [float32]
      inputs:
        Inputs0: {shape: [2, 2, 2], values: [1.0]}
      backward: false

  - reason: BatchNormalization and float64 MatMul refuse a vector.
    example: float32 BatchNormalization, on X = [1], scale = [1], B = [1], input_mean = [1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: BatchNormalization, case: one_axis, dtype: float32, symptom: rejected}
      - {op: MatMul, case: ranks, dtype: float64, symptom: rejected}
    witness:
      op: BatchNormalization
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        scale: {values: [1.0]}
        B: {values: [1.0]}
        input_mean: {values: [1.0]}
        input_var: {values: [1.0]}
      backward: false
