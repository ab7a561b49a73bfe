known:
  - reason: When the optimiser folds a Transpose into MatMul, the transposition is lost if the other operand is a vector.
    example: "Transpose([[1, 2], [3, 4]]) times [1, 0] gives [1, 3]; the right value is [1, 2]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: Transpose+MatMul+Transpose+MatMul
    case: transpose_and_a_vector
    direction: forward
    symptom: wrong
    max_error: 47
    witness:
      dtypes: [float32]
      inputs: {a: {shape: [2, 2], values: [1, 0]}, b: {shape: [2], values: [1]}}
      graph:
        - {op: Transpose, in: [a], out: [t1]}
        - {op: MatMul, in: [t1, b], out: [t2]}
      backward: false
    gives: 1

  - reason: Einsum cannot work out an implicit output that has an upper-case letter.
    example: '"aB" is rejected as having a label that is no letter; it means "aB->Ba".'
    kind: fault
    versions: ["1.32.0"]
    op: Einsum
    case: one_operand
    params: {equation: aB}
    symptom: rejected
    witness:
      op: Einsum
      attrs: {equation: aB}
      dtypes: [float32]
      inputs: {Inputs0: {shape: [1, 2], values: [1, 2]}}
      backward: false
