known:
  - reason: >-
      With SAME_UPPER and a stride well above the kernel, Conv's padding comes out negative, and it crops the image
      where it should pad nothing.
    example: "X [1, 2, 3, 4], W [1], strides [4] gives [2]; the right value is [1]."
    versions: ["1.32.0"]
    status: fail
    op: Conv
    case: same_with_gaps
    params: {auto_pad: SAME_UPPER}
    direction: forward

  - reason: With SAME and a stride above the kernel, ConvTranspose's result is shorter than input times stride.
    example: "X [1, 2], W [1], strides [2], SAME_UPPER gives [1, 0, 2]; the right value is [1, 0, 2, 0]."
    versions: ["1.32.0"]
    status: fail
    op: ConvTranspose
    case: same_with_gaps
    direction: forward

  - reason: ConvTranspose rejects an output_padding that is below the dilation but not below the stride.
    example: "X [1], W [1, 2], dilations [2], output_padding [1] raises; the right value is [1, 0, 2, 0]."
    versions: ["1.32.0"]
    status: fail
    op: ConvTranspose
    case: output_padding_within_dilation

  - reason: With dilations and three spatial axes, Col2Im reads every channel but the first from the wrong place.
    example: >-
      Two channels [1, 2] and [3, 4], image [1, 1, 3], block [1, 1, 2], dilations [1, 1, 2]: the second channel
      begins with 4; the right value is [3, 0, 4].
    versions: ["1.32.0"]
    status: fail
    op: Col2Im
    case: three_axes
    direction: forward
