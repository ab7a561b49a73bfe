format: 1
known:
  - reason: SpaceToDepth ignores the mode CRD.
    example: float32 SpaceToDepth with blocksize 2, mode CRD, on input of shape [1, 2, 2, 2], gives 1 in output; the
      right value is 0.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: SpaceToDepth, case: [channel_first, shapes], direction: forward, symptom: wrong, max_error: 7.9}
    witness:
      op: SpaceToDepth
      attrs: {blocksize: 2, mode: CRD}
      opset: 28
      dtypes: [float32]
      inputs:
        input: {shape: [1, 2, 2, 2], values: [1.0, 0.0]}
      backward: false
    gives: [1.0, 0.0]

  - reason: Integers are held in 32 bits, so wider constants and results are cut.
    example: int64 Constant gives -2147483648 in output; the right value is -9223372036854775808.
    kind: deliberate
    versions: ["2026.5.1"]
    checks:
      - {op: Pad, case: extreme_value, dtype: [int64, uint64], direction: forward, symptom: [wrong, imprecise],
         max_error: 1.5, max_share: 0.8}
      - {op: Constant, dtype: [int64, uint32, uint64], direction: forward, symptom: wrong, max_error: 1.5}
      - {op: ConstantOfShape, case: integer_limits, dtype: [int64, uint32, uint64], direction: forward, symptom:
         wrong, max_error: 1.5}
      - {op: ReduceSumSquare, case: past_2_to_the_53, dtype: [int64, uint64], direction: forward, symptom: wrong,
         max_error: 14.0}
      - {op: Cast, case: floats_near_integer_limits, dtype: float32, direction: forward, symptom: wrong, max_error:
         1.5}
    witness:
      op: Constant
      attrs:
        value: {shape: [3], values: [-9223372036854775808, 9223372036854775807, 9223372036854775806], dtype: int64}
      dtypes: [int64]
    gives: [-2147000000.0, 2147000000.0]

  - reason: Range takes the size of its step without its sign, and overflows near the ends of int32.
    example: 'float32 Range, on start = 1, limit = 2, delta = -1, fails: output: shape is [1], expected [0].'
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Range, case: [integer_limits, whole_numbers], dtype: [float32, int16, int32, int64], direction:
         forward, symptom: shape}
      - {op: Range+Gather, case: gather_of_a_range, direction: forward, symptom: shape}
    witness:
      op: Range
      dtypes: [float32]
      inputs:
        start: {shape: [], values: [1.0]}
        limit: {shape: [], values: [2.0]}
        delta: {shape: [], values: [-1.0]}
      backward: false

  - reason: Range adds up its step, so that roundings pile up.
    example: float32 Range, on start = 1, limit = 30, delta = 0.13, gives 18.029987 in output; the right value is
      18.029999.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: Range, case: fractions, dtype: float32, direction: forward, symptom: imprecise, max_error: 7.3e-06}
    witness:
      op: Range
      dtypes: [float32]
      inputs:
        start: {shape: [], values: [1.0]}
        limit: {shape: [], values: [30.0]}
        delta: {shape: [], values: [0.13]}
      backward: false
    gives: [18.03, 18.16, 17.9, 18.29, 18.42, 18.55, 18.68, 18.81]

  - reason: NonZero, DequantizeLinear, Constant, Flatten, Squeeze and Unsqueeze misshape a scalar or an empty
      tensor, or take an empty constant for a scalar.
    example: 'float32 NonZero, on X = 1, fails: Y: shape is [1, 1], expected [0, 1].'
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: NonZero, case: scalar, dtype: [bool, float32], direction: forward, symptom: shape}
      - {op: DequantizeLinear, case: degenerate, dtype: [int8, uint8], direction: forward, symptom: shape}
      - {op: Constant, case: degenerate, dtype: float32, direction: forward, symptom: shape}
      - {op: Flatten, case: degenerate, dtype: [float32, int64], direction: forward, symptom: shape}
      - {op: Squeeze, case: no_axes_listed, dtype: [float32, int64], direction: forward, symptom: shape}
      - {op: Unsqueeze, case: axes, direction: forward, symptom: shape}
      - {op: Abs+Add+Neg, case: neutral_constant_broadcasts, dtype: float32, direction: forward, symptom: shape}
    witness:
      op: NonZero
      dtypes: [float32]
      inputs:
        X: {shape: [], values: [1.0]}

  - reason: Pad writes outside its memory where negative pads leave nothing of the data.
    example: float32 Pad, on data = [1.065257, -0.03607991, 0.7284791] of shape [1, 3], pads = [0, -4, 0, 2], kills
      the process.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Pad, case: nothing_left_of_the_data, dtype: float32, symptom: crash}
    witness:
      op: Pad
      dtypes: [float32]
      inputs:
        data: {shape: [1, 3], values: [1.0652570724487305, -0.03607991337776184, 0.7284790873527527]}
        pads: {values: [0, -4, 0, 2]}
      backward: false

  - reason: Subnormal numbers and the sign of zero are lost in constants, and in a reciprocal that Div takes.
    example: float32 Concat with axis 0, on inputs1 = [1e-45], gives 0 in concat_result; the right value is
      1.40129846e-45.
    kind: undecided
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Concat, case: edge_values, dtype: float32, direction: forward, symptom: wrong, max_error: 0.1,
         max_share: 0.17}
      - {op: Div, case: edge_values, dtype: [bfloat16, float32], direction: forward, symptom: non-finite, max_share:
         0.074}
      - {op: Pad, case: unusual_value, dtype: float32, direction: forward, symptom: imprecise, max_error: 0.0}
    witness:
      dtypes: [float32]
      inputs:
        inputs1: {values: [1e-45], const: true}
      graph:
        - {op: Concat, in: [inputs1], out: [concat_result], attrs: {axis: 0}}
    gives: 0.0

  - reason: Split with num_outputs refuses a last part that is smaller.
    example: float32 Split with axis -1, num_outputs 4, on input = [1, 1, 1], raises an error.
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: Split, case: last_part_smaller, dtype: [float32, int64], symptom: rejected}
    witness:
      op: Split
      attrs: {axis: -1, num_outputs: 4}
      dtypes: [float32]
      inputs:
        input: {shape: [3], values: [1.0]}
      outputs: [outputs3]
      backward: false

  - reason: The pools, Expand, Unique and several gradient graphs refuse empty tensors.
    example: float32 AveragePool with kernel_shape [1, 1], on X of shape [0, 1, 1, 1], raises an error.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: [AveragePool, LpPool, MaxPool], case: edges, dtype: float32, symptom: rejected}
      - {op: GridSample, case: empty_batch, dtype: float32, direction: backward, symptom: rejected}
      - {op: DepthToSpace, case: shapes, dtype: float32, direction: backward, symptom: rejected}
      - {op: TensorScatter, case: no_update, dtype: float32, direction: backward, symptom: rejected}
      - {op: Expand, case: shapes, dtype: [float32, int64], symptom: rejected}
      - {op: Unique, case: degenerate, dtype: [float32, int64], direction: forward, symptom: rejected}
    witness:
      op: AveragePool
      attrs: {kernel_shape: [1, 1]}
      dtypes: [float32]
      inputs:
        X: {shape: [0, 1, 1, 1], values: []}
      backward: false
