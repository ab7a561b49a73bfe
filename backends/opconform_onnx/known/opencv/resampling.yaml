format: 1
known:
  - reason: Resize with antialias does not weigh its inputs as the specification does.
    example: float32 Resize with mode cubic, antialias 1, exclude_outside 1, on X = [1, 0] of shape [1, 1, 2, 1],
      sizes = [1, 1, 3, 1], gives -0.08681 in Y; the right value is -0.1014.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: Resize, case: [antialias, filtered_integers, long_sums], dtype: [float16, float32, float64, int64,
         int8, uint8], direction: forward, symptom: wrong, max_error: 2.2}
    witness:
      op: Resize
      attrs: {mode: cubic, antialias: 1, exclude_outside: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 2, 1], values: [1.0, 0.0]}
        sizes: {values: [1, 1, 3, 1]}
      backward: false
    gives: [-0.08681, 1.087]

  - reason: Resize finds its coordinates and weights in float32 by steps that lose several digits.
    example: float32 Resize with mode linear, on X = [1, 0] of shape [1, 1, 2, 1], scales = [1, 1, 1, 2], gives
      1.013e-06 in Y; the right value is 0.
    kind: undecided
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: Resize, dtype: [float32, float64], direction: forward, symptom: imprecise, max_error: 3.3e-05}
      - {op: Conv+Resize, case: conv_resize, direction: forward, symptom: imprecise, max_error: 4.4e-05}
    witness:
      op: Resize
      attrs: {mode: linear}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 2, 1], values: [1.0, 0.0]}
        scales: {values: [1.0, 1.0, 1.0, 2.0]}
      backward: false
    gives: 1.013e-06

  - reason: Resize leaves the first two axes as they are, whatever sizes it is given.
    example: 'float32 Resize with mode cubic, on X = [1] of shape [1, 1, 1, 1], sizes = [1, 2, 1, 1], fails: Y: shape
      is [1, 1, 1, 1], expected [1, 2, 1, 1].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Resize, case: ranks, dtype: float32, direction: forward, symptom: shape}
    witness:
      op: Resize
      attrs: {mode: cubic}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
        sizes: {values: [1, 2, 1, 1]}
      backward: false

  - reason: GridSample rounds an interpolated integer, where the reference truncates it.
    example: uint8 GridSample, on X = [1] of shape [1, 1, 1, 1], grid = [-0.4, -0.4] of shape [1, 1, 1, 2], gives 1
      in Y; the right value is 0.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: GridSample, case: interpolated_integers, dtype: uint8, direction: forward, symptom: wrong, max_error:
         0.1, max_share: 0.95}
    witness:
      op: GridSample
      dtypes: [uint8]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1]}
        grid: {shape: [1, 1, 1, 2], values: [-0.4]}
    gives: 1.0

  - reason: GridSample overflows on huge coordinates with border padding.
    example: float32 GridSample+Add with padding_mode border, on X = [1, 2, 3, 4] of shape [1, 1, 2, 2], grid =
      [1e+10, 1e+10] of shape [1, 1, 1, 2], one = [1], gives 1 in y; the right value is 5.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: GridSample, case: huge_coordinates, dtype: float32, direction: forward, symptom: wrong, max_error:
         3.9e+23}
    witness: {inputs: {X: {shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}, grid: {shape: [1, 1, 1, 2], values:
       [1.0e+10]}, one: {values: [1]}}, graph: [{op: GridSample, in: [X, grid], out: [t], attrs: {padding_mode:
       border}}, {op: Add, in: [t, one], out: [y]}], dtypes: [float32], backward: false}
    gives: 1.0

  - reason: Resize cannot be loaded where its mode is left at the default, or with a crop or an aspect ratio.
    example: float32 Resize, on X = [1] of shape [1, 1, 1, 1], scales = [1, 1, 1, 1], raises an error.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: Resize, case: [aspect_ratio, crop, crop_modes, crop_to_same_size, large_integers, many_copies, nearest,
         nearest_mode, picked_from_a_crop, ranks, resize, ties], symptom: rejected}
    witness:
      op: Resize
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
        scales: {shape: [4], values: [1.0]}
      backward: false

  - reason: Resize refuses scales in another rank than 4, or for some axes only.
    example: float32 Resize with mode linear, on X = [1] of shape [1, 1, 1], scales = [1, 1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Resize, case: [axes, crop_by_scales, size_on_a_whole_number], dtype: float32, symptom: rejected}
    witness:
      op: Resize
      attrs: {mode: linear}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        scales: {shape: [3], values: [1.0]}
      backward: false
