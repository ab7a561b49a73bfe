known:
  - reason: group_norm's gradient for its scale is NaN where the groups have no elements.
    example: "X of shape [1, 1, 0] gives a gradient of NaN for the scale; the right value is 0."
    kind: fault
    versions: ["2.13.0"]
    op: GroupNormalization
    case: groups_of_no_elements
    direction: backward
    symptom: non-finite
    tensor: grad(scale)
    witness:
      op: GroupNormalization
      attrs: {num_groups: 1}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 0], values: []}, scale: {values: [1]}, bias: {values: [1]}}
      backward: {wrt: [scale], upstream: {values: [1]}}
    gives: .nan

  - reason: The gradient of reciprocal squares the result in its own dtype, which overflows before the upstream gradient scales it down.
    example: "float16 0.002 with an upstream gradient of 0.125 gives -inf; the right value is about -31220."
    kind: deliberate
    versions: ["2.13.0"]
    op: Reciprocal
    direction: backward
    symptom: non-finite
    checks:
      - {case: square_of_the_reciprocal_overflows}
      - {case: small, max_share: 0.1}
    witness:
      op: Reciprocal
      dtypes: [float16]
      inputs: {X: {values: [0.002]}}
      backward: {upstream: {values: [0.125]}}
    gives: -.inf
