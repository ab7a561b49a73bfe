known:
  - reason: The gradient of det is zero wherever a pivot is exactly zero, though the cofactors are not.
    example: "[[0, 1], [0, 2]] gets the gradient [[0, 0], [0, 0]]; the right one is [[2, 0], [-1, 0]]."
    versions: ["2.13.0"]
    status: fail
    op: Det
    case: singular
    direction: backward

  - reason: einsum sums an operand's own axes with torch.sum, which turns every integer type into int64.
    example: '"i,j->" on uint64 [1, 2] and [3, 4] gives int64 21; the right result is uint64 21.'
    versions: ["2.13.0"]
    status: fail
    op: Einsum
    case: integers_past_2_to_the_53
    params: {equation: "ij,kl->ik"}
    dtype: uint64
