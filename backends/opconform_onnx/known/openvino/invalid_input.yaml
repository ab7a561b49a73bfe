format: 1
known:
  - reason: Col2Im with blocks that do not fit, and Range with a step of zero, kill the process in place of an
      error.
    example: float32 Col2Im, on input = [1] of shape [1, 1, 1], image_shape = [4, 4], block_shape = [2, 2], kills the
      process.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Col2Im, case: invalid, dtype: float32, direction: forward, symptom: crash}
      - {op: Range, case: no_step, dtype: int64, direction: forward, symptom: crash}
    witness:
      op: Col2Im
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1, 1], values: [1.0]}
        image_shape: {values: [4, 4]}
        block_shape: {values: [2, 2]}
      raises: true

  - reason: Gather does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: float32 Gather, on data = [1], indices = [1], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: Gather, case: index_out_of_range, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Gather
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        indices: {values: [1]}
      raises: true

  - reason: Gemm does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: float32 Gemm, on A = [1] of shape [1, 1], B = [0.560411] of shape [1, 1], C = [-0.3762403, 0.5094511],
      raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: Gemm, case: shapes_that_do_not_fit, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Gemm
      dtypes: [float32]
      inputs:
        A: {shape: [1, 1], values: [1.0]}
        B: {shape: [1, 1], values: [0.5604110360145569]}
        C: {values: [-0.37624025344848633, 0.5094510912895203]}
      raises: true

  - reason: Resize does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: float32 Resize, on X of shape [1, 1, 4, 4], scales = [1, 1, 0, 2], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: Resize, case: [invalid, scales_and_sizes], dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Resize
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 4, 4], values: [-0.7813448309898376, 0.12261925637722015, 1.6164402961730957, -0.7362644672393799, 1.2171227931976318, 2.065805435180664, -1.6016802787780762, 2.1263508796691895, 1.2065093517303467, 1.0807349681854248, -0.5606238842010498, -0.17773820459842682, 1.66033935546875, 0.20823222398757935, 1.6839531660079956, -0.31465211510658264]}
        scales: {values: [1.0, 1.0, 0.0, 2.0]}
      raises: true

  - reason: Range, Reshape, Split and Tile do not check some of their attributes, shapes or indices, and return a
      result where the specification defines none.
    example: float32 Tile, on input = [1] of shape [1, 1], repeats = [1], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: Tile, case: invalid_repeats, dtype: float32, direction: forward, symptom: accepted}
      - {op: Range, case: no_step, dtype: float32, direction: forward, symptom: accepted}
      - {op: Reshape, case: nothing_to_infer_from, dtype: float32, direction: forward, symptom: accepted}
      - {op: Split, case: invalid_sizes, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Tile
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1], values: [1.0]}
        repeats: {values: [1]}
      raises: true

  - reason: Clip and PRelu do not check some of their attributes, shapes or indices, and return a result where the
      specification defines none.
    example: float32 Clip, on input = [1], min = [1], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: Clip, case: limit_is_not_a_scalar, dtype: float32, direction: forward, symptom: accepted}
      - {op: PRelu, case: slope_does_not_fit, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Clip
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
        min: {values: [1.0]}
      raises: true

  - reason: Col2Im and ConvTranspose do not check some of their attributes, shapes or indices, and return a result
      where the specification defines none.
    example: float32 Col2Im, on input = [0.1481982, -0.8637532, 0.2085209, 2.459537] of shape [1, 4, 1], image_shape
      = [4, 4], block_shape = [2, 2], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: [Col2Im, ConvTranspose], case: invalid, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Col2Im
      dtypes: [float32]
      inputs:
        input: {shape: [1, 4, 1], values: [0.1481981873512268, -0.8637531995773315, 0.20852087438106537, 2.459536552429199]}
        image_shape: {values: [4, 4]}
        block_shape: {values: [2, 2]}
      raises: true

  - reason: GRU, LSTM and RNN do not check some of their attributes, shapes or indices, and return a result where
      the specification defines none.
    example: float32 GRU with hidden_size 3, on X of shape [2, 2, 2], W of shape [1, 9, 2], R of shape [1, 9, 3],
      sequence_lens = [2, 3], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: [GRU, LSTM, RNN], case: sequence_longer_than_the_input, dtype: float32, direction: forward, symptom:
         accepted}
    witness:
      op: GRU
      attrs: {hidden_size: 3}
      dtypes: [float32]
      inputs:
        X: {shape: [2, 2, 2], values: [-1.6207630634307861, 0.6959832906723022, 0.9648815393447876, -0.7387760281562805, -0.3928174674510956, -0.45114532113075256, 0.8862291574478149, -0.4892435073852539]}
        W: {shape: [1, 9, 2], values: [0.5823962092399597, 0.6366021037101746, -0.15653248131275177, 0.20024336874485016, -0.3104220926761627, -0.12221095710992813, -0.023935480043292046, 0.34070196747779846, -0.31195929646492004, -0.12610456347465515, -1.1194096803665161, 0.2628386914730072, -0.10336413979530334, 0.2014346867799759, -0.19113092124462128, -0.5594184398651123, 0.15317535400390625, 0.13141721487045288]}
        R: {shape: [1, 9, 3], values: [0.039778340607881546, -0.2392716258764267, 0.23370622098445892, 0.18334901332855225, 0.09076781570911407, -0.07795554399490356, -0.23719169199466705, -0.3557124137878418, -0.33800849318504333, -0.2849157750606537, 0.3937159478664398, 0.22343452274799347, -0.11938986927270889, -0.04224540665745735, 0.09903524816036224, 0.05758315697312355, 0.13426931202411652, -0.04722096025943756, -0.28248152136802673, -0.020378150045871735, -0.42495182156562805, 0.06590386480093002, 0.025445524603128433, -0.04706522077322006, -0.4862295687198639, -0.010827436111867428, -0.2996959388256073]}
        sequence_lens: {values: [2, 3]}
      outputs: [Y_h]
      raises: true

  - reason: MaxUnpool does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: float32 MaxUnpool with kernel_shape [1], on X = [1] of shape [1, 1, 1], I = [-1] of shape [1, 1, 1],
      raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: MaxUnpool, case: invalid, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: MaxUnpool
      attrs: {kernel_shape: [1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        I: {shape: [1, 1, 1], values: [-1]}
      raises: true

  - reason: NegativeLogLikelihoodLoss and SoftmaxCrossEntropyLoss do not check some of their attributes, shapes or
      indices, and return a result where the specification defines none.
    example: float32 NegativeLogLikelihoodLoss, on input = [1] of shape [1, 1], target = [-1], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: [NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss], case: label_out_of_range, dtype: float32,
         direction: forward, symptom: accepted}
    witness:
      op: NegativeLogLikelihoodLoss
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1], values: [1.0]}
        target: {values: [-1]}
      raises: true

  - reason: RMSNormalization does not check some of its attributes, shapes or indices, and returns a result where
      the specification defines none.
    example: float32 RMSNormalization with axis 2, on X = [1], scale = [1], raises no error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: RMSNormalization, case: axis_out_of_range, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: RMSNormalization
      attrs: {axis: 2}
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        scale: {values: [1.0]}
      raises: true

  - reason: RotaryEmbedding does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: float32 RotaryEmbedding, on X = [-0.1261777, 0.157987] of shape [1, 1, 1, 2], cos_cache = [-0.3572047]
      of shape [1, 1], sin_cache = [-0.3020683] of shape [1, 1], position_ids = [1] of shape [1, 1], raises no
      error.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: RotaryEmbedding, case: position_past_the_cache, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: RotaryEmbedding
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 2], values: [-0.12617772817611694, 0.15798704326152802]}
        cos_cache: {shape: [1, 1], values: [-0.3572046756744385]}
        sin_cache: {shape: [1, 1], values: [-0.3020683228969574]}
        position_ids: {shape: [1, 1], values: [1]}
      raises: true
