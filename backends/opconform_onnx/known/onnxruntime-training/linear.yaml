format: 1
known:
  - reason: Einsum spoils its heap on an implicit output that has an upper-case letter, and on some empty operands.
    example: float32 Einsum with equation aB, on Inputs0 = [1] of shape [1, 1], kills the process.
    kind: fault
    versions: ["1.19.2"]
    op: Einsum
    case: [empty, one_operand]
    dtype: float32
    symptom: crash
    witness:
      op: Einsum
      attrs: {equation: aB}
      dtypes: [float32]
      inputs:
        Inputs0: {shape: [1, 1], values: [1.0]}
      backward: false

  - reason: The gradient of Gemm refuses an alpha or a beta of 0.
    example: float32 Gemm with beta 0, on A = [1] of shape [1, 1], B = [1] of shape [1, 1], C = [1], raises an error in
      its backward pass.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Gemm, case: zero_factors, dtype: float32, direction: backward, symptom: rejected}
      - {op: Gemm, case: zero_factors, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: Gemm
      attrs: {beta: 0.0}
      dtypes: [float32]
      inputs:
        A: {shape: [1, 1], values: [1.0]}
        B: {shape: [1, 1], values: [1.0]}
        C: {values: [1.0]}
      backward:
        wrt: [C]
        upstream: {values: [1.0]}

  - reason: A matrix product of two empty vectors leaves its result unwritten.
    example: float32 MatMul, on A of shape [0], B of shape [0], gives nan in Y; the right value is 0.
    kind: fault
    versions: ["1.19.2"]
    op: MatMul
    case: empty
    dtype: float32
    direction: forward
    symptom: non-finite
    witness:
      op: MatMul
      dtypes: [float32]
      inputs:
        A: {values: []}
        B: {values: []}
      backward: false
    gives: .nan

  - reason: Gemm refuses an inner size of 0.
    example: float32 Gemm, on A of shape [1, 0], B of shape [0, 1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Gemm, case: empty, dtype: float32, symptom: rejected}
      - {op: FusedLinearParamGradAdd, case: empty_batch, dtype: float32, symptom: rejected}
    witness:
      op: Gemm
      dtypes: [float32]
      inputs:
        A: {shape: [1, 0], values: []}
        B: {shape: [0, 1], values: []}
      backward: false
