format: 1
known:
  - reason: Trilu overflows on a diagonal near the ends of int64, and then keeps the wrong part or writes outside its
      result.
    example: float32 Trilu with upper 0, on input = [1] of shape [1, 1], k = -9223372036854775808, gives 1 in output; the
      right value is 0.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Trilu, case: far_diagonals, dtype: float32, symptom: wrong, max_error: 3.5}
      - {op: Trilu, case: far_diagonals, dtype: float32, symptom: crash}
    witness:
      op: Trilu
      attrs: {upper: 0}
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1], values: [1.0]}
        k: {shape: [], values: [-9223372036854775808]}
      backward: false
    gives: 1.0

  - reason: OneHot does not truncate an index that is a float.
    example: float32 OneHot, on indices = [0.9], depth = 1, values = [0, 1], gives 0 in output; the right value is 1.
    kind: fault
    versions: ["1.19.2"]
    op: OneHot
    case: fractional_indices
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 1.5
    max_share: 0.43
    witness:
      op: OneHot
      dtypes: [float32]
      inputs:
        indices: {values: [0.9]}
        depth: {shape: [], values: [1.0]}
        values: {values: [0.0, 1.0]}
      backward: false
    gives: 0.0

  - reason: Pad reads outside its input if it reflects further than the data is long, or crops all of the data.
    example: float32 Pad with mode reflect, on data = [1, 1] of shape [1, 2], pads = [0, 1, 1, 1], gives 0 in output; the
      right value is 1.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Pad, case: [nothing_left_of_the_data, wider_than_the_data], dtype: float32,
         symptom: [crash, non-finite, wrong], max_error: .inf}
      - {op: Pad, case: nothing_left_of_the_data, dtype: float32, symptom: rejected}
    witness:
      op: Pad
      attrs: {mode: reflect}
      dtypes: [float32]
      inputs:
        data: {shape: [1, 2], values: [1.0]}
        pads: {values: [0, 1, 1, 1]}
      backward: false

  - reason: ReverseSequence leaves a sequence of length 0 unwritten.
    example: int64 ReverseSequence, on input = [1, 1, 1] of shape [1, 3], sequence_lens = [1, 1, 0], gives 113 in Y; the
      right value is 1.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: ReverseSequence, case: length_zero, dtype: int64, direction: forward, symptom: wrong,
         max_error: 25.0}
      - {op: ReverseSequence, case: length_zero, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.7}
    witness:
      op: ReverseSequence
      dtypes: [int64]
      inputs:
        input: {shape: [1, 3], values: [1]}
        sequence_lens: {values: [1, 1, 0]}
    gives: 113.0

  - reason: Range works out its length in float64, which is one off for integers past 2^53.
    example: int64 Range, on start = 0, limit = 18014398509481985, delta = 8589934592, gives output the shape [2097152];
      the right one is [2097153].
    kind: fault
    versions: ["1.19.2"]
    op: Range
    case: [integer_limits, large_integers]
    dtype: [int32, int64]
    direction: forward
    symptom: shape
    witness:
      op: Range
      dtypes: [int64]
      inputs:
        start: {shape: [], values: [0]}
        limit: {shape: [], values: [18014398509481985]}
        delta: {shape: [], values: [8589934592]}

  - reason: The gradient of Pad leaves out the input `axes`.
    example: float32 Pad, on data = [1] of shape [1, 1], pads = [1, 1], axes = [1], raises an error in its backward pass.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Pad, case: [narrow_axes, value_and_axes], dtype: [float16, float32, float64], direction: backward,
         symptom: rejected}
      - {file: patterns/shape.yaml, case: transposes_around_padded_axes, dtype: float32, direction: backward,
         symptom: rejected}
    witness:
      op: Pad
      dtypes: [float32]
      inputs:
        data: {shape: [1, 1], values: [1.0]}
        pads: {values: [1, 1], const: true}
        axes: {dtype: int32, values: [1]}
      backward:
        upstream: {values: [1.0]}

  - reason: CenterCropPad runs as its ONNX function body, which mixes an int32 shape with int64 sizes.
    example: float32 CenterCropPad, on input_data = [1] of shape [1, 1], shape = [1, 1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    op: CenterCropPad
    case: narrow_shape
    dtype: float32
    direction: forward
    symptom: rejected
    witness:
      op: CenterCropPad
      dtypes: [float32]
      inputs:
        input_data: {shape: [1, 1], values: [1.0]}
        shape: {dtype: int32, values: [1, 1]}
      backward: false

  - reason: Shape inference reads Pad's constant axes as int64, though int32 is allowed.
    example: float32 Pad, on data = [1] of shape [1, 1], pads = [1, 1], axes = [1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Pad, case: narrow_axes, dtype: float32, direction: forward, symptom: rejected}
      - {op: Pad, case: narrow_axes, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: Pad
      dtypes: [float32]
      inputs:
        data: {shape: [1, 1], values: [1.0]}
        pads: {values: [1, 1], const: true}
        axes: {dtype: int32, values: [1], const: true}
      backward: false

  - reason: Squeeze treats an empty list of axes as an absent one.
    example: float32 Squeeze, on data = [1], axes of shape [0], gives squeezed the shape []; the right one is [1].
    kind: undecided
    versions: ["1.19.2"]
    op: Squeeze
    case: no_axes_listed
    dtype: [float32, int64]
    direction: forward
    symptom: shape
    witness:
      op: Squeeze
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        axes: {values: []}
      backward: false

  - reason: Tile refuses a scalar.
    example: float32 Tile, on input = 1, repeats of shape [0], raises an error.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Tile, case: degenerate, dtype: [float32, int64], symptom: rejected}
      - {op: Tile, case: degenerate, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: Tile
      dtypes: [float32]
      inputs:
        input: {shape: [], values: [1.0]}
        repeats: {values: []}
      backward: false
