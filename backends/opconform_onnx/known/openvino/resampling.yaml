format: 1
known:
  - reason: Resize with antialias does not weigh its inputs as the specification does.
    example: float32 Resize with mode cubic, antialias 1, on X = [0, 1, 0] of shape [1, 1, 1, 3], sizes = [1, 1, 1,
      1], gives 1 in Y; the right value is 0.3333333.
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: Resize, case: [antialias, antialias_with_edges_repeated, filtered_integers, long_sums], dtype:
         [bfloat16, float16, float32, int32, int64, int8, uint8], direction: forward, symptom: wrong, max_error:
         16.0}
    witness:
      op: Resize
      attrs: {mode: cubic, antialias: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 3], values: [0.0, 1.0]}
        sizes: {values: [1, 1, 1, 1]}
      backward: false
    gives: 1.0

  - reason: Resize in cubic mode ignores exclude_outside.
    example: float32 Resize with mode cubic, exclude_outside 1, on X = [1, 2] of shape [1, 1, 1, 2], sizes = [1, 1,
      1, 4], gives 0.8945 in Y; the right value is 0.8636.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Resize, case: cubic_attributes, dtype: [bfloat16, float16, float32], direction: forward, symptom:
         wrong, max_error: 0.54, max_share: 0.71}
    witness: {op: Resize, attrs: {mode: cubic, exclude_outside: 1}, inputs: {X: {shape: [1, 1, 1, 2], values: [1,
       2]}, sizes: {values: [1, 1, 1, 4]}}, dtypes: [float32], backward: false}
    gives: [0.8945, 2.105, 1.227, 1.773]

  - reason: Resize in cubic mode gives wrong or unwritten values where it resizes the second axis.
    example: float32 Resize with mode cubic, on X = [1] of shape [1, 1, 1, 1], sizes = [1, 2, 1, 1], gives 3.079e-41
      in Y; the right value is 1.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Resize, case: ranks, dtype: float32, direction: forward, symptom: [crash, non-finite, wrong],
         max_error: .inf}
    witness:
      op: Resize
      attrs: {mode: cubic}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
        sizes: {values: [1, 2, 1, 1]}
      backward: false

  - reason: Resize ignores keep_aspect_ratio_policy.
    example: 'float32 Resize with axes [3, 2], keep_aspect_ratio_policy not_larger, on X = [1] of shape [1, 1, 1, 1],
      sizes = [1, 2], fails: Y: shape is [1, 1, 2, 1], expected [1, 1, 1, 1].'
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Resize, case: aspect_ratio, dtype: [bfloat16, float16, float32], direction: forward, symptom: shape}
    witness:
      op: Resize
      attrs: {axes: [3, 2], keep_aspect_ratio_policy: not_larger}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
        sizes: {values: [1, 2]}
      backward: false

  - reason: RoiAlign gives wrong results for some regions, such as those that reach outside the image.
    example: float32 RoiAlign+Add, on X = [1] of shape [1, 1, 1, 1], rois = [0, 0, 1, 9] of shape [1, 4], batch =
      [0], one = [1], gives 1 in y; the right value is 1.222.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: RoiAlign, case: [long_sums, maxima, one_bin, spatial_scale], direction: forward, symptom: wrong,
         max_error: 33.0}
    witness: {inputs: {X: {shape: [1, 1, 1, 1], values: [1]}, rois: {shape: [1, 4], values: [0, 0, 1, 9]}, batch:
       {dtype: int64, values: [0]}, one: {values: [1]}}, graph: [{op: RoiAlign, in: [X, rois, batch], out: [t]},
       {op: Add, in: [t, one], out: [y]}], dtypes: [float32], backward: false}
    gives: 1.0

  - reason: GridSample rounds an interpolated integer, where the reference truncates it.
    example: uint8 GridSample, on X = [1] of shape [1, 1, 1, 1], grid = [-0.4, -0.4] of shape [1, 1, 1, 2], gives 1
      in Y; the right value is 0.
    kind: undecided
    versions: ["2026.5.1"]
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

  - reason: Resize and ReduceL2 fail on some integer types.
    example: bool Resize, on X = [1] of shape [1, 1, 1, 1], scales = [1, 1, 1, 1], raises an error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: Resize, case: [filtered_integers, nearest], dtype: [bool, int16, uint16, uint32, uint64], direction:
         forward, symptom: rejected}
      - {op: ReduceL2, case: [exact_roots, integers], dtype: [int32, int64, uint32, uint64], direction: forward,
         symptom: rejected}
    witness:
      op: Resize
      dtypes: [bool]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1]}
        scales: {shape: [4], values: [1.0]}
