known:
  - reason: group_norm's gradient for its scale is NaN where the groups have no elements.
    example: "X of shape [1, 1, 0] gives a gradient of NaN for the scale; the right value is 0."
    versions: ["2.13.0"]
    op: GroupNormalization
    case: groups_of_no_elements
    direction: backward

  - reason: The gradient of reciprocal squares the result in its own dtype, which overflows before the upstream gradient scales it down.
    example: "float16 0.002 with an upstream gradient of 0.125 gives -inf; the right value is about -31220."
    versions: ["2.13.0"]
    op: Reciprocal
    case: square_of_the_reciprocal_overflows
    direction: backward
