format: 1
known:
  - reason: MaxPool with unit strides reads 2-D pads as (top, bottom, left, right), not as starts and then ends.
    example: "[[1, 2], [3, 4]] with a 2x2 kernel and pads [0, 1, 0, 1] gives 2x2 fours, not [[3, 4, 4]]."
    kind: fault
    ordinary: true
    versions: ["1.24.0"]
    op: MaxPool
    case: maxpool_pads_2d
    symptom: shape
    witness:
      op: MaxPool
      attrs: {kernel_shape: [2, 2], pads: [0, 1, 0, 1]}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}}
      backward: false

  - reason: Softmax has the meaning of opset 13 at every opset; before it, the input is flattened at the axis.
    example: "Zeros of shape [1, 2, 2] at opset 11 give 0.5; the right value is 0.25."
    kind: fault
    ordinary: true
    versions: ["1.24.0"]
    op: Softmax
    case: softmax_opset11
    symptom: wrong
    max_error: 1.5
    witness:
      op: Softmax
      opset: 11
      dtypes: [float32]
      inputs: {input: {shape: [1, 2, 2], values: [0]}}
      backward: false
    gives: 0.5

  - reason: RNN and LSTM ignore clip.
    example: "An RNN with X = 5, W = 1 and clip 0.5 gives tanh(5); the right value is tanh(0.5)."
    kind: fault
    ordinary: true
    versions: ["1.24.0"]
    direction: forward
    symptom: wrong
    max_error: 1.8
    checks:
      - {op: RNN, case: rnn_clip}
      - {op: LSTM, case: clip_of_the_cell_state}
    witness:
      op: RNN
      attrs: {hidden_size: 1, clip: 0.5}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [5]}
        W: {shape: [1, 1, 1], values: [1]}
        R: {shape: [1, 1, 1], values: [0]}
      backward: false
    gives: 0.9999092

  - reason: LpPool puts half of the padding that ceil_mode adds before the input, which shifts every window.
    example: "[1, 1, 1, 1] with kernel 3, stride 3, ceil_mode=1 and p=1 gives [2, 2]; the right value is [3, 1]."
    kind: fault
    ordinary: true
    versions: ["1.24.0"]
    op: LpPool
    case: all_attributes
    params: {p: [3, 4]}
    symptom: wrong
    max_error: 1200
    witness:
      op: LpPool
      attrs: {kernel_shape: [3], strides: [3], ceil_mode: 1, p: 1}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 4], values: [1]}}
      backward: false
    gives: 2

  - reason: LpPool does not check kernel_shape.
    example: "kernel_shape [0, 2] gives NaNs; it should be rejected."
    kind: undecided
    versions: ["1.24.0"]
    op: LpPool
    case: invalid
    params: {kernel: [[0, 2], [2, 2, 2]]}
    symptom: accepted
    witness:
      op: LpPool
      attrs: {kernel_shape: [0, 1]}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 1, 1], values: [1]}}
      raises: true

  - reason: Zero points and scales for each row or column are broadcast as NumPy would, along the last axes.
    example: "MatMulInteger of 2x2 ones, zero points [0, 1] and the identity gives [[1, 0], [1, 0]], not [[1, 1], [0, 0]]."
    kind: fault
    versions: ["1.24.0"]
    checks:
      - {op: MatMulInteger, case: zero_point_per_row, symptom: wrong, max_error: 4.1}
      - {op: QLinearMatMul, case: per_row_and_column, params: {rows: [[5]]}, symptom: rejected}
      - {op: QLinearMatMul, case: batches, params: {a: [[17]], columns: [[4, 1, 5]]}, symptom: shape}
    witness:
      op: MatMulInteger
      dtypes: [int8]
      inputs: {A: {shape: [2, 2], values: [1]}, B: {shape: [2], values: [1]}, a_zero_point: {values: [1, 0]}}
    gives: 1

  - reason: QLinearConv adds the zero point before it rounds, so with an odd one ties go the other way.
    example: "A result of 0.5 with the zero point 11 gives 12; the right value is 11."
    kind: fault
    versions: ["1.24.0"]
    op: QLinearConv
    case: ties_go_to_even
    params: {zero: 11}
    symptom: wrong
    max_error: 0.25
    witness:
      op: QLinearConv
      dtypes: [int8]
      inputs:
        x: {shape: [1, 1, 1], values: [1]}
        x_scale: {shape: [], values: [0.5]}
        x_zero_point: {shape: [], values: [0]}
        w: {shape: [1, 1, 1], values: [1]}
        w_scale: {shape: [], values: [1]}
        w_zero_point: {shape: [], values: [0]}
        y_scale: {shape: [], values: [1]}
        y_zero_point: {shape: [], values: [1]}
    gives: 2

  - reason: GroupNormalization's function body cannot reshape an empty batch.
    example: An input of shape [0, 2, 3] is rejected.
    kind: fault
    versions: ["1.24.0"]
    checks:
      - {op: GroupNormalization, case: empty_batch, dtype: float32, symptom: rejected}
    witness: {op: GroupNormalization, attrs: {num_groups: 1}, inputs: [[0, 2, 3], {values: [1, 1]}, {values: [0, 0]}], backward: false}

  - reason: NonMaxSuppression and STFT do not check that their inputs fit.
    example: One box with two scores are accepted.
    kind: undecided
    versions: ["1.24.0"]
    checks:
      - {op: NonMaxSuppression, case: counts_differ, direction: forward, dtype: float32, symptom: accepted}
      - {op: STFT, case: window_of_another_length, direction: forward, dtype: float32, symptom: accepted}
    witness: {op: NonMaxSuppression, raises: true, inputs: [{values: [[[0, 0, 1, 1]]]}, {values: [[[2, 1]]]}, {values: [1]}]}

  - reason: CastLike does not take the round_mode that opset 24 gave it.
    example: Any CastLike that sets it raises a TypeError.
    kind: fault
    versions: ["1.24.0"]
    checks:
      - {op: CastLike, case: like_a_power_of_two, direction: forward, dtype: float32, symptom: rejected}
    witness: {op: CastLike, attrs: {round_mode: down}, inputs: [{values: [3]}, {values: [1], dtype: float8_e8m0fnu}]}

  - reason: QLinearMatMul takes no float8, which its schema allows.
    example: It raises "Invalid integer data type".
    kind: fault
    versions: ["1.24.0"]
    checks:
      - {op: QLinearMatMul, case: product, direction: forward, symptom: rejected}
    witness: {op: QLinearMatMul, dtypes: [float8_e4m3fn], inputs: [{values: [[1]]}, &one {values: 1, dtype: float32}, {values: 0}, {values: [[1]]}, *one, {values: 0}, *one, {values: 0}]}
