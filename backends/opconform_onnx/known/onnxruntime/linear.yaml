known:
  - reason: When the optimiser folds a Transpose into MatMul, the transposition is lost if the other operand is a vector.
    example: "Transpose([[1, 2], [3, 4]]) times [1, 0] gives [1, 3]; the right value is [1, 2]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    status: fail
    op: Transpose+MatMul+Transpose+MatMul
    case: transpose_and_a_vector
    direction: forward

  - reason: Einsum sums an int64 operand's own axes through float64, as ReduceSum does.
    example: '"i->" on [9007199254740993, 0] gives 9007199254740992; the right value is 9007199254740993.'
    versions: ["1.32.0"]
    status: fail
    op: Einsum
    case: integers_past_2_to_the_53
    params: {equation: "ij,kl->ik"}
    dtype: int64

  - reason: Einsum cannot work out an implicit output that has an upper-case letter.
    example: '"aB" is rejected as having a label that is no letter; it means "aB->Ba".'
    versions: ["1.32.0"]
    status: fail
    op: Einsum
    case: one_operand
    params: {equation: aB}
