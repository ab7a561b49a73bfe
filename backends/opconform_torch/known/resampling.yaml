known:
  - reason: grid_sample computes coordinates and weights in the tensor's own 16-bit type.
    example: >-
      In bfloat16, a row of 63 zeros and a one, read at x = 0.97265625, gives 0.5; the right value is 0.625.
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    op: GridSample
    dtype: [float16, bfloat16]
    checks:
      - {case: modes, symptom: [wrong, imprecise], max_error: 2.9e+09, max_share: 0.97}
      - {symptom: imprecise, max_error: 0.016}
    witness:
      op: GridSample
      dtypes: [bfloat16]
      inputs:
        X: {shape: [1, 1, 1, 64], values: [0, 1]}
        grid: {shape: [1, 1, 1, 2], values: [0.97265625, 0]}
      backward: false
    gives: 0.5

  - reason: grid_sample adds up each pixel's gradient in the tensor's own 16-bit type.
    example: "In bfloat16, a pixel read 300 times with upstream ones has gradient 256; the right value is 300."
    kind: undecided
    versions: ["2.13.0"]
    op: GridSample
    case: one_pixel_read_often
    dtype: [float16, bfloat16]
    direction: backward
    symptom: [wrong, imprecise]
    max_error: 1.1
    witness:
      op: GridSample
      dtypes: [bfloat16]
      inputs: {X: {shape: [1, 1, 1, 1], values: [1]}, grid: {shape: [1, 1, 300, 2], values: [0]}}
      backward: {wrt: [X], upstream: {values: [1]}}
    gives: 256

  - reason: grid_sample's gradient touches memory outside the image for a NaN point, unless it pads with zeros.
    example: >-
      A 2 by 2 image, the point [nan, 0] and padding_mode border end the process with a segmentation fault; any
      value would be right.
    kind: fault
    ordinary: true
    versions: ["2.13.0"]
    depends_on_processor: true
    op: GridSample
    case: points_not_finite
    params: {padding: [border, reflection]}
    direction: backward
    symptom: crash
    witness:
      op: GridSample
      attrs: {padding_mode: border}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2, 2], values: [1]}, grid: {shape: [1, 1, 1, 2], values: [.nan, 0]}}
      backward: {upstream: {values: [1]}}
