format: 1
known:
  - reason: SpaceToDepth ignores `mode`, which opset 28 added.
    example: float32 SpaceToDepth with blocksize 2, mode CRD, on input of shape [1, 2, 2, 2], gives 1 in output; the
      right value is 0.
    kind: fault
    versions: ["0.23.9"]
    op: SpaceToDepth
    case: [channel_first, shapes]
    direction: forward
    symptom: wrong
    max_error: 7.9
    witness:
      op: SpaceToDepth
      attrs: {blocksize: 2, mode: CRD}
      opset: 28
      dtypes: [float32]
      inputs:
        input: {shape: [1, 2, 2, 2], values: [1.0, 0.0]}
      backward: false
    gives: [1.0, 0.0]

  - reason: Trilu overflows on a diagonal near the ends of int64.
    example: float32 Trilu, on input = [1, 1] of shape [2, 1], k = 9223372036854775807, gives 1 in output; the right
      value is 0.
    kind: fault
    versions: ["0.23.9"]
    op: Trilu
    case: far_diagonals
    dtype: float32
    symptom: wrong
    max_error: 3.5
    witness:
      op: Trilu
      dtypes: [float32]
      inputs:
        input: {shape: [2, 1], values: [1.0]}
        k: {shape: [], values: [9223372036854775807]}
      backward: false
    gives: 1.0

  - reason: Pad gives zeros where it should reflect more than once, and a Conv takes in a Pad whose value is not 0.
    example: float32 Pad with mode reflect, on data = [-2.33335, -0.818088] of shape [2, 1], pads = [5, 0, 4, 0], gives 0
      in output; the right value is -0.818088233.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Pad, case: wider_than_the_data, dtype: float32, direction: forward, symptom: wrong, max_error: 1.5,
         max_share: 0.87}
      - {file: patterns/convolution.yaml, case: pad_conv, dtype: float32, direction: forward, symptom: wrong,
         max_error: 3.7}
    witness:
      op: Pad
      attrs: {mode: reflect}
      dtypes: [float32]
      inputs:
        data: {shape: [2, 1], values: [-2.333346128463745, -0.8180882334709167]}
        pads: {values: [5, 0, 4, 0]}
      backward: false
    gives: 0.0

  - reason: OneHot cuts an index to 32 bits.
    example: float32 OneHot, on indices = [4294967297], depth = 2, values = [0, 1], gives 1 in output; the right value is
      0.
    kind: fault
    versions: ["0.23.9"]
    op: OneHot
    case: far_indices
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 1.5
    max_share: 0.43
    witness:
      op: OneHot
      dtypes: [float32]
      inputs:
        indices: {dtype: int64, values: [4294967297]}
        depth: {shape: [], dtype: int64, values: [2]}
        values: {values: [0.0, 1.0]}
      backward: false
    gives: 1.0

  - reason: Range counts by adding in its own type, and so stalls at 2,048 in float16.
    example: float16 Range, on start = 1, limit = 4096, delta = 1, gives 2048 in output; the right value is 4095.
    kind: fault
    versions: ["0.23.9"]
    op: Range
    case: past_exact_counting
    dtype: float16
    direction: forward
    symptom: wrong
    max_error: 0.75
    max_share: 0.8
    witness:
      op: Range
      opset: 27
      dtypes: [float16]
      inputs:
        start: {shape: [], values: [1.0]}
        limit: {shape: [], values: [4096.0]}
        delta: {shape: [], values: [1.0]}
      backward: false
    gives: 2048.0

  - reason: With a negative step, Slice does not clamp its bounds as ONNX says.
    example: float32 Slice, on data = [1], starts = [-3], ends = [-3], steps = [-1], gives output the shape [0]; the
      right one is [1].
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Slice, case: clamping, dtype: float32, direction: forward, symptom: shape}
      - {op: Slice, case: clamping, dtype: float32, symptom: rejected}
    witness:
      op: Slice
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        starts: {values: [-3]}
        ends: {values: [-3]}
        steps: {values: [-1]}
      backward: false

  - reason: Without a value, ConstantOfShape gives float64 and not float32.
    example: float32 ConstantOfShape, on input = [1], gives output the dtype float64; the right one is float32.
    kind: fault
    versions: ["0.23.9"]
    op: ConstantOfShape
    case: zeros_by_default
    dtype: float32
    direction: forward
    symptom: dtype
    witness:
      op: ConstantOfShape
      dtypes: [float32]
      inputs:
        input: {values: [1]}

  - reason: Pad panics on a negative pad, and where it reflects further than the data is long.
    example: float32 Pad with mode reflect, on data = [1, 1] of shape [2, 1], pads = [0, 1, 0, 7], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Pad, dtype: [float16, float32, float64], symptom: crash}
      - {file: patterns/convolution.yaml, case: [pad_conv, pad_conv_auto_pad], dtype: float32, symptom: crash}
      - {file: patterns/pooling.yaml, case: [pad_average_pool, pad_max_pool, pad_wider_than_pool],
         dtype: float32, direction: backward, symptom: crash}
      - {file: patterns/shape.yaml, case: [pad_before_conv, second_input_that_may_do_nothing,
         transposes_around_a_second_input, transposes_around_padded_axes], dtype: float32, symptom: crash}
      - {op: LRN, dtype: [float16, float32, float64], direction: backward, symptom: crash}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        data: {shape: [2, 1], dtype: float32, values: [1]}
        pads: {shape: [4], dtype: int64, values: [0, 1, 0, 7]}
      graph:
        - {op: Pad, in: [data, pads], out: [output], attrs: {mode: reflect}}
      outputs: [output]
      backward: false

  - reason: OneHot panics on an index that is negative or out of range, where it should give a row of the off value.
    example: float16 OneHot, on indices of shape [2, 3], depth = 5, values = [0.1, 0.9], kills the process.
    kind: fault
    versions: ["0.23.9"]
    op: OneHot
    case: [index_types, negative_and_out_of_range]
    direction: forward
    symptom: crash
    witness:
      op: OneHot
      dtypes: [float16]
      inputs:
        indices: {shape: [2, 3], values: [0.0, 3.0, 1.0, 4.0, 9.0, 2.0]}
        depth: {shape: [], values: [5.0]}
        values: {dtype: float32, values: [0.1, 0.9]}
      backward: false

  - reason: OneHot is refused unless its values are constant.
    example: float32 OneHot, on indices = [1], depth = 1, values = [1, 1], raises an error in its backward pass.
    kind: deliberate
    versions: ["0.23.9"]
    op: OneHot
    direction: backward
    symptom: rejected
    witness:
      op: OneHot
      dtypes: [float32]
      inputs:
        indices: {dtype: int64, values: [1]}
        depth: {shape: [], dtype: int64, values: [1]}
        values: {shape: [2], values: [1.0]}
      backward:
        upstream: {values: [1.0]}

  - reason: Range works out its length in integers, which divides by zero for a step below 1 and is wrong for an empty
      range.
    example: float32 Range, on start = 0.3, limit = 30, delta = 0.13, kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Range, case: [fractions, no_step, stash_type], dtype: [float16, float32, float64, int64],
         direction: forward, symptom: crash}
      - {op: Range, case: [integer_limits, large_integers, whole_numbers], direction: forward, symptom: rejected}
      - {file: patterns/indexing.yaml, case: gather_of_a_range, dtype: float32, direction: forward,
         symptom: rejected}
    witness:
      op: Range
      opset: 27
      dtypes: [float32]
      inputs:
        start: {shape: [], values: [0.3]}
        limit: {shape: [], values: [30.0]}
        delta: {shape: [], values: [0.13]}
      backward: false

  - reason: Squeeze removes its axes in the order given, so a list that is not ascending fails.
    example: float32 Squeeze, on data of shape [1, 3, 1, 5, 1], axes = [4, 0], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Squeeze, case: [axes, axis_out_of_range], dtype: [float16, float32, float64, int32], symptom: crash}
      - {op: Squeeze, case: axes, dtype: [float16, float32, float64, int32], symptom: rejected}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        data: {shape: [1, 3, 1, 5, 1], dtype: float32, values: [1]}
        axes: {shape: [2], dtype: int64, values: [4, 0], const: true}
      graph:
        - {op: Squeeze, in: [data, axes], out: [squeezed]}
      outputs: [squeezed]
      backward: false

  - reason: Flatten fails on an empty tensor.
    example: float32 Flatten with axis 2, on input of shape [1, 0], raises an error.
    kind: fault
    versions: ["0.23.9"]
    op: Flatten
    case: degenerate
    dtype: [float32, int64]
    symptom: rejected
    witness:
      op: Flatten
      attrs: {axis: 2}
      dtypes: [float32]
      inputs:
        input: {shape: [1, 0], values: []}
      backward: false
