known:
  - reason: The gradient of det is zero wherever a pivot is exactly zero, though the cofactors are not.
    example: "[[0, 1], [0, 2]] gets the gradient [[0, 0], [0, 0]]; the right one is [[2, 0], [-1, 0]]."
    kind: fault
    versions: ["2.13.0"]
    op: Det
    case: singular
    direction: backward
    symptom: wrong
    max_error: 1.5
    max_share: 0.55
    witness:
      op: Det
      dtypes: [float32]
      inputs: {X: {shape: [2, 2], values: [0, 1, 0, 2]}}
      backward: {upstream: {values: [1]}}
    gives: [0, 0]

  - reason: einsum sums an operand's own axes with torch.sum, which turns every integer type into int64.
    example: '"i,j->" on uint64 [1, 2] and [3, 4] gives int64 21; the right result is uint64 21.'
    kind: deliberate
    versions: ["2.13.0"]
    op: Einsum
    case: integers_past_2_to_the_53
    params: {equation: "ij,kl->ik"}
    dtype: uint64
    symptom: dtype
    witness:
      op: Einsum
      attrs: {equation: "i,j->"}
      dtypes: [uint64]
      inputs: {Inputs0: {values: [1, 2]}, Inputs1: {values: [3, 4]}}
