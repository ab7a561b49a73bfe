format: 1
known:
  - reason: A stride, step or block size of zero, a negative size, or nothing to pad from, crashes or hangs in place
      of an error.
    example: float32 ConstantOfShape, on input = [-1], kills the process.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: ConstantOfShape, case: negative_size, dtype: float32, direction: forward, symptom: crash}
      - {op: [AveragePool, Conv, LpPool, MaxPool, Resize], case: invalid, dtype: float32, direction: forward,
         symptom: crash}
      - {op: [DepthToSpace, SpaceToDepth], case: blocks_do_not_fit, dtype: float32, direction: forward, symptom:
         crash}
      - {op: Pad, case: nothing_to_copy, dtype: float32, direction: forward, symptom: crash}
      - {op: Range, case: no_step, dtype: int64, direction: forward, symptom: crash}
      - {op: Tile, case: invalid_repeats, dtype: float32, direction: forward, symptom: crash}
      - {op: Pad, case: nothing_to_copy, dtype: float32, direction: forward, symptom: timeout}
    witness:
      op: ConstantOfShape
      dtypes: [float32]
      inputs:
        input: {values: [-1]}
      raises: true

  - reason: Add, ArgMax, ArgMin and 57 others of their family do not check some of their attributes, shapes or
      indices, and return a result where the specification defines none.
    example: float32 Gelu with approximate sigmoid, on X = [1], raises no error.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: [Add, Div, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, Max, Mean, Min, Mul, Pow, Sub, Sum,
         Where], case: shapes_do_not_broadcast, dtype: float32, direction: forward, symptom: accepted}
      - {op: [ArgMax, ArgMin, Concat, CumProd, CumSum, Hardmax, LogSoftmax, LpNormalization, OneHot, ReduceL1,
         ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceProd, ReduceSum,
         ReduceSumSquare, Softmax, TopK], case: axis_out_of_range, dtype: float32, direction: forward, symptom:
         accepted}
      - {op: [Attention, Gemm], case: shapes_that_do_not_fit, dtype: float32, direction: forward, symptom: accepted}
      - {op: [Conv, ConvTranspose, GridSample, ScatterND, Slice], case: invalid, dtype: float32, direction: forward,
         symptom: accepted}
      - {op: [GRU, LSTM, RNN], case: sequence_longer_than_the_input, dtype: float32, direction: forward, symptom:
         accepted}
      - {op: Gather, case: [axis_out_of_range, index_out_of_range], dtype: float32, direction: forward, symptom:
         accepted}
      - {op: [GatherElements, GatherND, ScatterElements], case: invalid_indices, dtype: float32, direction: forward,
         symptom: accepted}
      - {op: Gelu, case: unknown_approximation, dtype: float32, direction: forward, symptom: accepted}
      - {op: GroupNormalization, case: groups_do_not_divide, dtype: float32, direction: forward, symptom: accepted}
      - {op: [NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss], case: label_out_of_range, dtype: float32,
         direction: forward, symptom: accepted}
      - {op: PRelu, case: [prelu_slope_bigger, slope_does_not_fit], dtype: float32, direction: forward, symptom:
         accepted}
      - {op: Range, case: no_step, dtype: float32, direction: forward, symptom: accepted}
      - {op: Resize, case: scales_and_sizes, dtype: float32, direction: forward, symptom: accepted}
      - {op: RotaryEmbedding, case: cache_of_another_width, dtype: float32, direction: forward, symptom: accepted}
      - {op: Trilu, case: one_axis, dtype: float32, direction: forward, symptom: accepted}
      - {op: Mod, case: [shapes_do_not_broadcast, unknown_fmod], dtype: [float32, int32], direction: forward,
         symptom: accepted}
    witness:
      op: Gelu
      attrs: {approximate: sigmoid}
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
      raises: true

  - reason: ConvInteger does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: int8 ConvInteger, on x of shape [1, 3, 5, 5], w of shape [2, 4, 3, 3], raises no error.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: ConvInteger, case: channels_disagree, direction: forward, symptom: accepted}
    witness:
      op: ConvInteger
      dtypes: [int8]
      inputs:
        x: {shape: [1, 3, 5, 5], values: [-15, 16, -16, -8, -20, -6, 13, -10, -16, 17, -12, -6, 10, 11, 6, -10, -8, -19, -13, 1, -15, -3, 1, -14, -4, -7, -1, -11, -9, 8, 16, 17, 8, -10, -19, 4, 19, -20, 16, -11, 1, 14, -8, -11, -3, -13, 17, 0, 4, -15, 17, 2, -10, 14, 5, 1, -1, 17, -9, 0, -5, -11, 7, 1, 11, 8, 16, -14, -17, -17, -8, 7, -2, 0, 3]}
        w: {shape: [2, 4, 3, 3], values: [-12, 6, -17, -2, -14, 4, -16, 9, 12, -1, 14, -13, 9, 13, -8, 2, 4, -1, 10, 10, -10, -7, -17, -1, 19, -12, 16, -20, 19, 20, -11, 12, -14, -3, 17, 2, -20, 10, 5, -9, 5, -16, -6, 10, 2, 19, 17, 14, -15, -14, -9, 17, 20, 8, 1, -6, 3, -14, -9, -7, 5, -12, -16, 5, 15, 7, 3, -20, -1, 9, 13, 10]}
      raises: true

  - reason: And, BitwiseAnd, BitwiseOr and 3 others of their family do not check some of their attributes, shapes or
      indices, and return a result where the specification defines none.
    example: bool And, on A = [1, 1, 1], B = [1, 0], raises no error.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: [And, Or, Xor], case: shapes_do_not_broadcast, direction: forward, symptom: accepted}
      - {op: [BitwiseAnd, BitwiseOr, BitwiseXor], case: shapes_do_not_broadcast, dtype: int32, direction: forward,
         symptom: accepted}
    witness:
      op: And
      dtypes: [bool]
      inputs:
        A: {shape: [3], values: [1]}
        B: {values: [1, 0]}
      raises: true

  - reason: CausalConvWithState, LinearAttention and NonMaxSuppression do not check that their inputs fit.
    example: A state of three elements is taken for a kernel of three.
    kind: undecided
    versions: ["5.1.0"]
    checks:
      - {op: CausalConvWithState, case: state_of_another_length, direction: forward, dtype: float32, symptom: accepted}
      - {op: LinearAttention, case: decay_is_missing, direction: forward, dtype: float32, symptom: accepted}
      - {op: NonMaxSuppression, case: counts_differ, direction: forward, dtype: float32, symptom: accepted}
    witness: {op: CausalConvWithState, raises: true, inputs: {input: {shape: [1, 1, 4], values: [1]}, weight: {shape: [1, 1, 3], values: [1]}, past_state: {shape: [1, 1, 3], values: [1]}}}
