known:
  - reason: With a scalar index on an inner axis, gather puts the gradient in the wrong places.
    example: "For shape [2, 3, 2], index 1 and axis 1, the gradient is not 0 at [0, 0, 1] and [0, 2, 0]; it belongs at [:, 1, :]."
    kind: fault
    ordinary: true
    versions: ["3.3.1"]
    op: Neg+Gather+Gather+Gather
    case: gathers_that_cover_an_axis
    params: {second: [0, 1, -3], third: [1, 2]}
    direction: backward
    symptom: wrong
    max_error: 4.7
    witness:
      op: Gather
      attrs: {axis: 1}
      dtypes: [float32]
      inputs: {data: {shape: [2, 3, 2], values: [1]}, indices: {shape: [], values: [1]}}
      backward: {upstream: {values: [1]}}
    gives: [1, 0]

  - reason: The length of a slice overflows with a step near the limit of int64.
    example: "x[:, 1:7:2**63 - 1] of shape [2, 7] has shape [2, 0]; the right shape is [2, 1]."
    kind: fault
    versions: ["3.3.1"]
    op: Slice
    case: clamping
    params: {step: [max, "-max"]}
    symptom: [rejected, shape]
    witness:
      op: Slice
      dtypes: [float32]
      inputs:
        data: {values: [0, 1, 2, 3, 4, 5, 6]}
        starts: {values: [1]}
        ends: {values: [7]}
        axes: {values: [0]}
        steps: {values: [9223372036854775807]}
      backward: false

  - reason: By design, squeeze skips an axis that is not of size 1 and tile fills up short repeats. ONNX forbids both.
    example: "Tile of shape [2, 3] with repeats [2] gives shape [2, 6]; it should be an error."
    kind: deliberate
    versions: ["3.3.1"]
    symptom: accepted
    checks:
      - {op: Squeeze, case: axis_is_not_one}
      - {op: Tile, case: invalid_repeats, params: {repeats: [[2]]}}
    witness:
      op: Tile
      dtypes: [float32]
      inputs: {input: {shape: [2, 3], values: [1]}, repeats: {values: [2]}}
      raises: true

  - reason: transpose accepts a permutation that is shorter than the rank.
    example: "Transpose of shape [2, 3, 4] with perm [1, 0] gives shape [3, 2, 4]; it should be an error."
    kind: undecided
    versions: ["3.3.1"]
    op: Transpose
    case: not_a_permutation
    params: {perm: [[1, 0]]}
    symptom: accepted
    witness:
      op: Transpose
      attrs: {perm: [1, 0]}
      dtypes: [float32]
      inputs: {data: {shape: [2, 3, 4], values: [1]}}
      raises: true
