format: 1
known:
  - reason: MaxPool with unit strides reads 2-D pads as (top, bottom, left, right), not as starts and then ends.
    example: "[[1, 2], [3, 4]] with a 2x2 kernel and pads [0, 1, 0, 1] gives 2x2 fours, not [[3, 4, 4]]."
    versions: ["1.24.0"]
    op: MaxPool
    case: maxpool_pads_2d

  - reason: Softmax has the meaning of opset 13 at every opset; before it, the input is flattened at the axis.
    example: "Zeros of shape [1, 2, 2] at opset 11 give 0.5; the right value is 0.25."
    versions: ["1.24.0"]
    op: Softmax
    case: softmax_opset11

  - reason: RNN and LSTM ignore clip.
    example: "An RNN with X = 5, W = 1 and clip 0.5 gives tanh(5); the right value is tanh(0.5)."
    versions: ["1.24.0"]
    direction: forward
    checks:
      - {op: RNN, case: rnn_clip}
      - {op: LSTM, case: clip_of_the_cell_state}

  - reason: LpPool puts half of the padding that ceil_mode adds before the input, which shifts every window.
    example: "[1, 1, 1, 1] with kernel 3, stride 3, ceil_mode=1 and p=1 gives [2, 2]; the right value is [3, 1]."
    versions: ["1.24.0"]
    op: LpPool
    case: all_attributes
    params: {p: [3, 4]}

  - reason: LpPool does not check kernel_shape.
    example: "kernel_shape [0, 2] gives NaNs; it should be rejected."
    versions: ["1.24.0"]
    op: LpPool
    case: invalid
    params: {kernel: [[0, 2], [2, 2, 2]]}

  - reason: Zero points and scales for each row or column are broadcast as NumPy would, along the last axes.
    example: "MatMulInteger of 2x2 ones, zero points [0, 1] and the identity gives [[1, 0], [1, 0]], not [[1, 1], [0, 0]]."
    versions: ["1.24.0"]
    checks:
      - {op: MatMulInteger, case: zero_point_per_row}
      - {op: QLinearMatMul, case: per_row_and_column, params: {rows: [[5]]}}
      - {op: QLinearMatMul, case: batches, params: {a: [[17]], columns: [[4, 1, 5]]}}

  - reason: QLinearConv adds the zero point before it rounds, so with an odd one ties go the other way.
    example: "A result of 0.5 with the zero point 11 gives 12; the right value is 11."
    versions: ["1.24.0"]
    op: QLinearConv
    case: ties_go_to_even
    params: {zero: 11}
