format: 1
known:
  - reason: The reductions panic on an axis that is out of range.
    example: float32 ArgMax with axis -3, on data = [1, 1] of shape [2, 1], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: ArgMax, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ArgMin, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceL1, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceL2, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceLogSum, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceLogSumExp, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceMax, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceMean, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceMin, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceProd, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceSum, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: ReduceSumSquare, case: axis_out_of_range, dtype: float32, direction: forward, symptom: crash}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        data: {shape: [2, 1], dtype: float32, values: [1]}
      graph:
        - {op: ArgMax, in: [data], out: [reduced], attrs: {axis: -3}}
      outputs: [reduced]
      raises: true
      backward: false

  - reason: The gathers and scatters panic on an index that is out of range.
    example: float32 Gather, on data = [1, 1, 1, 1] of shape [1, 4], indices = [0, -4], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Gather, case: index_out_of_range, dtype: float32, direction: forward, symptom: crash}
      - {op: GatherElements, case: invalid_indices, dtype: float32, direction: forward, symptom: crash}
      - {op: ScatterElements, case: invalid_indices, dtype: float32, direction: forward, symptom: crash}
      - {op: RotaryEmbedding, case: position_past_the_cache, dtype: float32, direction: forward, symptom: crash}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        data: {shape: [1, 4], dtype: float32, values: [1]}
        indices: {shape: [2], dtype: int64, values: [0, -4]}
      graph:
        - {op: Gather, in: [data, indices], out: [output]}
      outputs: [output]
      raises: true
      backward: false

  - reason: The pools and Conv panic on a kernel size or a stride of 0.
    example: float32 AveragePool with kernel_shape [0, 2], on X of shape [1, 2, 4, 4], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: AveragePool, case: invalid, dtype: float32, direction: forward, symptom: crash}
      - {op: MaxPool, case: invalid, dtype: float32, direction: forward, symptom: crash}
      - {op: Conv, case: invalid, dtype: float32, direction: forward, symptom: crash}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 4, 4], dtype: float32, values: [1]}
      graph:
        - {op: AveragePool, in: [X], out: [Y], attrs: {kernel_shape: [0, 2]}}
      outputs: [Y]
      raises: true
      backward: false

  - reason: DepthToSpace and SpaceToDepth divide by a block size of 0.
    example: float32 DepthToSpace with blocksize 0, on input of shape [1, 6, 2, 2], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: DepthToSpace, case: blocks_do_not_fit, dtype: float32, direction: forward, symptom: crash}
      - {op: SpaceToDepth, case: blocks_do_not_fit, dtype: float32, direction: forward, symptom: crash}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        input: {shape: [1, 6, 2, 2], dtype: float32, values: [1]}
      graph:
        - {op: DepthToSpace, in: [input], out: [output], attrs: {blocksize: 0}}
      outputs: [output]
      raises: true
      backward: false

  - reason: ConstantOfShape and Tile panic on a negative size.
    example: float32 ConstantOfShape, on input = [-2], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: ConstantOfShape, case: negative_size, dtype: float32, direction: forward, symptom: crash}
      - {op: Tile, case: invalid_repeats, dtype: float32, direction: forward, symptom: crash}
    witness:
      op: ConstantOfShape
      dtypes: [float32]
      inputs:
        input: {values: [-2]}
      raises: true

  - reason: The normalisations give a result for an axis that is out of range.
    example: float32 LogSoftmax with axis 1, on input = [1], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: LogSoftmax, case: axis_out_of_range, dtype: float32, direction: forward, symptom: accepted}
      - {op: RMSNormalization, case: axis_out_of_range, dtype: float32, direction: forward, symptom: accepted}
      - {op: Softmax, case: axis_out_of_range, dtype: float32, direction: forward, symptom: accepted}
      - {op: LayerNormalization, case: axis_out_of_range, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: LogSoftmax
      attrs: {axis: 1}
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
      raises: true

  - reason: The recurrent operators give a result though the weights do not fit the input's size.
    example: float32 GRU, on X = [1, 1, 1, 1] of shape [2, 1, 2], W of shape [1, 9, 5], R of shape [1, 9, 3], gives a
      result and no error.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: GRU, case: input_size_does_not_fit, dtype: float32, direction: forward, symptom: accepted}
      - {op: LSTM, case: input_size_does_not_fit, dtype: float32, direction: forward, symptom: accepted}
      - {op: RNN, case: input_size_does_not_fit, dtype: float32, direction: forward, symptom: accepted}
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [2, 1, 2], dtype: float32, values: [1]}
        W: {shape: [1, 9, 5], dtype: float32, values: [1]}
        R: {shape: [1, 9, 3], dtype: float32, values: [1]}
      graph:
        - {op: GRU, in: [X, W, R], out: ["", Y_h]}
      outputs: [Y_h]
      raises: true
      backward: false

  - reason: An attribute's value that ONNX does not list is taken for another.
    example: int64 BitShift with direction UP, on X = [1], Y = [1], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: BitShift, case: unknown_direction, dtype: uint8, direction: forward, symptom: accepted}
      - {op: Gelu, case: unknown_approximation, dtype: float32, direction: forward, symptom: accepted}
      - {op: Mod, case: unknown_fmod, dtype: int32, direction: forward, symptom: accepted}
    witness:
      op: BitShift
      attrs: {direction: UP}
      dtypes: [int64]
      inputs:
        X: {values: [1]}
        Y: {values: [1]}
      raises: true

  - reason: TopK kills the process on input that it does not check (k out of range, axis out of range).
    example: float32 TopK with axis 2, on X of shape [2, 3], K = [1], kills the process.
    kind: fault
    versions: ["0.23.9"]
    op: TopK
    case: [axis_out_of_range, k_out_of_range]
    dtype: float32
    direction: forward
    symptom: crash
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [2, 3], dtype: float32, values: [1]}
        K: {shape: [1], dtype: int64, values: [1]}
      graph:
        - {op: TopK, in: [X, K], out: [Values, Indices], attrs: {axis: 2}}
      outputs: [Indices]
      raises: true
      backward: false

  - reason: Transpose kills the process on input that it does not check (not a permutation).
    example: float32 Transpose with perm [0, 0, 1], on data = [1] of shape [1, 1, 1], kills the process.
    kind: fault
    versions: ["0.23.9"]
    op: Transpose
    case: not_a_permutation
    dtype: float32
    direction: forward
    symptom: crash
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        data: {shape: [1, 1, 1], dtype: float32, values: [1]}
      graph:
        - {op: Transpose, in: [data], out: [transposed], attrs: {perm: [0, 0, 1]}}
      outputs: [transposed]
      raises: true
      backward: false

  - reason: Slice kills the process on input that it does not check (invalid).
    example: float32 Slice, on data of shape [3, 4], starts = [0], ends = [2], steps = [0], kills the process.
    kind: fault
    versions: ["0.23.9"]
    op: Slice
    case: invalid
    dtype: float32
    direction: forward
    symptom: crash
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        data: {shape: [3, 4], dtype: float32, values: [1]}
        starts: {shape: [1], dtype: int64, values: [0]}
        ends: {shape: [1], dtype: int64, values: [2]}
        steps: {shape: [1], dtype: int64, values: [0]}
      graph:
        - {op: Slice, in: [data, starts, ends, "", steps], out: [output]}
      outputs: [output]
      raises: true
      backward: false

  - reason: Trilu kills the process on input that it does not check (one axis).
    example: float32 Trilu, on input = [1], kills the process.
    kind: fault
    versions: ["0.23.9"]
    op: Trilu
    case: one_axis
    dtype: float32
    direction: forward
    symptom: crash
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        input: {shape: [1], dtype: float32, values: [1]}
      graph:
        - {op: Trilu, in: [input], out: [output]}
      outputs: [output]
      raises: true
      backward: false

  - reason: Unsqueeze kills the process on input that it does not check (axis out of range).
    example: float32 Unsqueeze, on data = [1, 1, 1] of shape [3, 1], axes = [3], kills the process.
    kind: fault
    versions: ["0.23.9"]
    op: Unsqueeze
    case: axis_out_of_range
    dtype: float32
    direction: forward
    symptom: crash
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        data: {shape: [3, 1], dtype: float32, values: [1]}
        axes: {shape: [1], dtype: int64, values: [3]}
      graph:
        - {op: Unsqueeze, in: [data, axes], out: [expanded]}
      outputs: [expanded]
      raises: true
      backward: false

  - reason: LayerNormalization hangs on input that it does not check (axis out of range).
    example: float32 LayerNormalization with axis -3, on X of shape [2, 3], Scale = [1, 1, 1], does not finish.
    kind: fault
    versions: ["0.23.9"]
    op: LayerNormalization
    case: axis_out_of_range
    dtype: float32
    direction: forward
    symptom: timeout
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [2, 3], dtype: float32, values: [1]}
        Scale: {shape: [3], dtype: float32, values: [1]}
      graph:
        - {op: LayerNormalization, in: [X, Scale], out: [Y], attrs: {axis: -3}}
      outputs: [Y]
      raises: true
      backward: false

  - reason: Resize gives a result for input that it does not check (invalid, scales and sizes).
    example: float32 Resize, on X of shape [1, 1, 4, 4], scales = [1, 1, -1, 2], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    op: Resize
    case: [invalid, scales_and_sizes]
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 4, 4], dtype: float32, values: [1]}
        scales: {shape: [4], dtype: float32, values: [1.0, 1.0, -1.0, 2.0]}
      graph:
        - {op: Resize, in: [X, "", scales], out: [Y]}
      outputs: [Y]
      raises: true
      backward: false

  - reason: Clip gives a result for input that it does not check (limit is not a scalar).
    example: float32 Clip, on input = [1], min = [1], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    op: Clip
    case: limit_is_not_a_scalar
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: Clip
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
        min: {values: [1.0]}
      raises: true

  - reason: ConvTranspose gives a result for input that it does not check (invalid).
    example: float32 ConvTranspose with output_padding [1, 0], on X = [0.931135] of shape [1, 1, 1, 1], W = [-1.22622] of
      shape [1, 1, 1, 1], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    op: ConvTranspose
    case: invalid
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: ConvTranspose
      attrs: {output_padding: [1, 0]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [0.9311354160308838]}
        W: {shape: [1, 1, 1, 1], values: [-1.2262223958969116]}
      raises: true

  - reason: Einsum gives a result for input that it does not check (equation does not fit).
    example: float32 Einsum with equation ij,jk->il, on Inputs0 = [-2.16735] of shape [1, 1], Inputs1 = [1.3677] of shape
      [1, 1], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    op: Einsum
    case: equation_does_not_fit
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: Einsum
      attrs: {equation: "ij,jk->il"}
      dtypes: [float32]
      inputs:
        Inputs0: {shape: [1, 1], values: [-2.1673476696014404]}
        Inputs1: {shape: [1, 1], values: [1.3677008152008057]}
      raises: true

  - reason: Pad gives a result for input that it does not check (nothing to copy).
    example: float32 Pad with mode edge, on data of shape [1, 0], pads = [0, 1, 0, 1], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    op: Pad
    case: nothing_to_copy
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: Pad
      attrs: {mode: edge}
      dtypes: [float32]
      inputs:
        data: {shape: [1, 0], values: []}
        pads: {values: [0, 1, 0, 1]}
      raises: true

  - reason: Split gives a result for input that it does not check (invalid sizes).
    example: float32 Split, on input of shape [5], split = [2, 2], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    op: Split
    case: invalid_sizes
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      opset: 22
      dtypes: [float32]
      inputs:
        input: {shape: [5], dtype: float32, values: [1]}
        split: {shape: [2], dtype: int64, values: [2, 2]}
      graph:
        - {op: Split, in: [input, split], out: [outputs0, outputs1]}
      outputs: [outputs1]
      raises: true
      backward: false

  - reason: TopK gives a result for input that it does not check (k out of range).
    example: float32 TopK, on X = [1], K = [4], gives a result and no error.
    kind: undecided
    versions: ["0.23.9"]
    op: TopK
    case: k_out_of_range
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: TopK
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        K: {values: [4]}
      outputs: [Indices]
      raises: true
