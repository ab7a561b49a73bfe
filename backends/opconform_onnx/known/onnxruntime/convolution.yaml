known:
  - reason: >-
      With SAME_UPPER and a stride well above the kernel, Conv's padding comes out negative, and it crops the image
      where it should pad nothing.
    example: "X [1, 2, 3, 4], W [1], strides [4] gives [2]; the right value is [1]."
    kind: undecided
    versions: ["1.32.0"]
    op: Conv
    case: same_with_gaps
    params: {auto_pad: SAME_UPPER}
    direction: forward
    symptom: wrong
    max_error: 29
    witness:
      op: Conv
      attrs: {strides: [4], auto_pad: SAME_UPPER}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 4], values: [1, 2, 3, 4]}, W: {shape: [1, 1, 1], values: [1]}}
      backward: false
    gives: 2

  - reason: With dilations and three spatial axes, Col2Im reads every channel but the first from the wrong place.
    example: >-
      Two channels [1, 2] and [3, 4], image [1, 1, 3], block [1, 1, 2], dilations [1, 1, 2]: the second channel
      begins with 4; the right value is [3, 0, 4].
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    op: Col2Im
    case: three_axes
    direction: forward
    symptom: wrong
    max_error: 7.7
    max_share: 0.99
    witness:
      op: Col2Im
      attrs: {dilations: [1, 1, 2]}
      dtypes: [float32]
      inputs:
        input: {shape: [1, 4, 1], values: [1, 2, 3, 4]}
        image_shape: {values: [1, 1, 3]}
        block_shape: {values: [1, 1, 2]}
      backward: false
    gives: [4, 0]
