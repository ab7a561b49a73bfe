format: 1
known:
  - reason: Trilu overflows on a diagonal past 32 bits.
    example: float32 Trilu, on input = [1] of shape [1, 1], k = 2147483648, gives 1 in output; the right value is 0.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Trilu, case: far_diagonals, dtype: float32, symptom: wrong, max_error: 3.5}
    witness:
      op: Trilu
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1], values: [1.0]}
        k: {shape: [], values: [2147483648]}
      backward: false
    gives: 1.0

  - reason: Trilu treats only as many rows as the matrix has columns.
    example: float32 Trilu, on input = [1, 1] of shape [2, 1], gives 1 in output; the right value is 0.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: Trilu, case: [degenerate, diagonals, triangle], dtype: float32, symptom: wrong, max_error: 42.0}
    witness:
      op: Trilu
      dtypes: [float32]
      inputs:
        input: {shape: [2, 1], values: [1.0]}
      backward: false
    gives: 1.0

  - reason: Slice overflows on a step past 32 bits.
    example: 'float32 Slice, on data = [1, 1, 1] of shape [1, 3], starts = [1], ends = [3], axes = [1], fails:
      output: shape is [1, 0], expected [1, 1].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Slice, case: clamping, dtype: float32, direction: forward, symptom: shape}
    witness:
      op: Slice
      dtypes: [float32]
      inputs:
        data: {shape: [1, 3], values: [1.0]}
        starts: {values: [1]}
        ends: {values: [3]}
        axes: {values: [1]}
        steps: {values: [2305843009213693952]}
      backward: false

  - reason: Range overflows on a step near the largest int64.
    example: 'int64 Range, on start = 1, limit = 8796093022208, delta = 9223372036854775807, fails: output: shape is
      [0], expected [1].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Range, case: integer_limits, dtype: int64, direction: forward, symptom: shape}
    witness:
      op: Range
      dtypes: [int64]
      inputs:
        start: {shape: [], values: [1]}
        limit: {shape: [], values: [8796093022208]}
        delta: {shape: [], values: [9223372036854775807]}

  - reason: Constant gives its one-number attributes the wrong shape, and its integers 32 bits.
    example: 'float32 Constant with value_float 0.10000000149011612 fails: output: shape is [1], expected [].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Constant, case: one_float, dtype: float32, direction: forward, symptom: shape}
      - {op: Constant, case: integers, dtype: int64, direction: forward, symptom: dtype}
      - {op: Constant, case: one_integer, dtype: int64, direction: forward, symptom: rejected}
    witness:
      op: Constant
      attrs: {value_float: 0.1}
      dtypes: [float32]

  - reason: OneHot rounds a fractional depth, where the specification truncates it.
    example: 'float32 OneHot, on indices = [1], depth = 4.7, values = [1, 1], fails: output: shape is [1, 5],
      expected [1, 4].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: OneHot, case: fractional_indices, dtype: float32, direction: forward, symptom: shape}
    witness:
      op: OneHot
      dtypes: [float32]
      inputs:
        indices: {values: [1.0]}
        depth: {shape: [], values: [4.7]}
        values: {shape: [2], values: [1.0]}
      backward: false

  - reason: Squeeze with an empty list of axes removes every axis of size 1, as if the list were absent.
    example: 'float32 Squeeze, on data = [1], axes of shape [0], fails: squeezed: shape is [], expected [1].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Squeeze, case: no_axes_listed, dtype: [float32, int64], direction: forward, symptom: shape}
    witness:
      op: Squeeze
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        axes: {values: []}
      backward: false

  - reason: Flatten refuses a scalar.
    example: float32 Flatten with axis 0, on input = 1, raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Flatten, case: degenerate, dtype: [float32, int64], symptom: rejected}
    witness:
      op: Flatten
      attrs: {axis: 0}
      dtypes: [float32]
      inputs:
        input: {shape: [], values: [1.0]}
      backward: false

  - reason: Split takes axis 1 where the attribute is left out, and not axis 0.
    example: float32 Split, on input of shape [5, 1], split = [1, 4], raises an error.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: Split, case: [empty_parts, one_part_used, sizes_at_13], dtype: [float16, float32, float64, int64],
         symptom: rejected}
    witness:
      op: Split
      opset: 13
      dtypes: [float32]
      inputs:
        input: {shape: [5, 1], values: [1.0]}
        split: {values: [1, 4]}
      outputs: [outputs1]
      backward: false

  - reason: Shape refuses a start that lies after its end, for which the specification gives an empty result.
    example: float32 Shape with start -1, end -9, on data = [1] of shape [1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Shape, case: clamping, dtype: float32, direction: forward, symptom: rejected}
    witness:
      op: Shape
      attrs: {start: -1, end: -9}
      dtypes: [float32]
      inputs:
        data: {shape: [1, 1], values: [1.0]}

  - reason: Pad refuses negative pads that leave nothing of the data.
    example: float32 Pad, on data = [1] of shape [1, 1], pads = [1, -1, 1, 0], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Pad, case: nothing_left_of_the_data, dtype: float32, symptom: rejected}
    witness:
      op: Pad
      dtypes: [float32]
      inputs:
        data: {shape: [1, 1], values: [1.0]}
        pads: {values: [1, -1, 1, 0]}
      backward: false

  - reason: Reshape ignores allowzero, and so refuses or misshapes empty tensors.
    example: float32 Reshape with allowzero 1, on data of shape [0, 1, 1], shape = [1, 1, 0], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: DepthToSpace, case: shapes, dtype: float32, direction: backward, symptom: rejected}
      - {op: Flatten, case: degenerate, dtype: float32, direction: backward, symptom: rejected}
      - {op: Reshape, case: zero_is_a_size, symptom: rejected}
      - {op: RotaryEmbedding, case: empty, dtype: float32, direction: backward, symptom: rejected}
      - {op: Reshape+Reshape, case: empty_reshape_chain, symptom: rejected}
    witness:
      op: Reshape
      attrs: {allowzero: 1}
      dtypes: [float32]
      inputs:
        data: {shape: [0, 1, 1], values: []}
        shape: {values: [1, 1, 0], const: true}
      backward: false
