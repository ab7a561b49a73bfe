format: 1
known:
  - reason: MaxUnpool kills the process on input that it does not check (invalid).
    example: float32 MaxUnpool with kernel_shape [1], on X = [1] of shape [1, 1, 1], I = [1] of shape [1, 1, 1], kills
      the process.
    kind: fault
    versions: ["1.19.2"]
    op: MaxUnpool
    case: invalid
    dtype: float32
    direction: forward
    symptom: crash
    witness:
      op: MaxUnpool
      attrs: {kernel_shape: [1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        I: {shape: [1, 1, 1], values: [1]}
      raises: true

  - reason: AffineGrid gives a result for input that it does not check (invalid).
    example: float32 AffineGrid, on theta = [1] of shape [1, 1, 1], size = [1, 1, 1, 1], gives a result and no error.
    kind: undecided
    versions: ["1.19.2"]
    op: AffineGrid
    case: invalid
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: AffineGrid
      dtypes: [float32]
      inputs:
        theta: {shape: [1, 1, 1], values: [1.0]}
        size: {values: [1, 1, 1, 1]}
      raises: true

  - reason: Col2Im gives a result for input that it does not check (invalid).
    example: float32 Col2Im, on input = [1] of shape [1, 1, 1], image_shape = [1, 2], block_shape = [1, 1], gives a
      result and no error.
    kind: undecided
    versions: ["1.19.2"]
    op: Col2Im
    case: invalid
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: Col2Im
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1, 1], values: [1.0]}
        image_shape: {values: [1, 2]}
        block_shape: {values: [1, 1]}
      raises: true

  - reason: ConvTranspose gives a result for input that it does not check (invalid).
    example: float32 ConvTranspose with output_padding [1, 1], on X = [1] of shape [1, 1, 1, 1], W = [1] of shape [1, 1,
      1, 1], gives a result and no error.
    kind: undecided
    versions: ["1.19.2"]
    op: ConvTranspose
    case: invalid
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: ConvTranspose
      attrs: {output_padding: [1, 1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
        W: {shape: [1, 1, 1, 1], values: [1.0]}
      raises: true

  - reason: PRelu gives a result for input that it does not check (prelu slope bigger, slope does not fit).
    example: float32 PRelu, on X = [1], slope = [1, 1], gives a result and no error.
    kind: undecided
    versions: ["1.19.2"]
    op: PRelu
    case: [prelu_slope_bigger, slope_does_not_fit]
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: PRelu
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
        slope: {shape: [2], values: [1.0]}
      raises: true

  - reason: SoftmaxCrossEntropyLoss gives a result for input that it does not check (label out of range).
    example: float32 SoftmaxCrossEntropyLoss, on scores = [1] of shape [1, 1], labels = [1], gives a result and no error.
    kind: undecided
    versions: ["1.19.2"]
    op: SoftmaxCrossEntropyLoss
    case: label_out_of_range
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: SoftmaxCrossEntropyLoss
      dtypes: [float32]
      inputs:
        scores: {shape: [1, 1], values: [1.0]}
        labels: {values: [1]}
      raises: true

  - reason: LSTM gives a result for input that it does not check (input size does not fit).
    example: float32 LSTM with hidden_size 1, on X = [1] of shape [1, 1, 1], W = [1] of shape [1, 1, 1], R = [1] of shape
      [1, 1, 1], gives a result and no error.
    kind: undecided
    versions: ["1.19.2"]
    op: LSTM
    case: input_size_does_not_fit
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: LSTM
      attrs: {hidden_size: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        W: {shape: [1, 1, 1], values: [1.0]}
        R: {shape: [1, 1, 1], values: [1.0]}
      outputs: [Y_c]
      raises: true

  - reason: NegativeLogLikelihoodLoss gives a result for input that it does not check (label out of range).
    example: float32 NegativeLogLikelihoodLoss, on input = [1] of shape [1, 1], target = [-1], gives a result and no
      error.
    kind: undecided
    versions: ["1.19.2"]
    op: NegativeLogLikelihoodLoss
    case: label_out_of_range
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: NegativeLogLikelihoodLoss
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1], values: [1.0]}
        target: {values: [-1]}
      raises: true

  - reason: RoiAlign gives a result for input that it does not check (batch index out of range).
    example: float32 RoiAlign, on X = [1] of shape [1, 1, 1, 1], rois = [1, 1, 1, 1] of shape [1, 4], batch_indices =
      [1], gives a result and no error.
    kind: undecided
    versions: ["1.19.2"]
    op: RoiAlign
    case: batch_index_out_of_range
    dtype: float32
    direction: forward
    symptom: accepted
    witness:
      op: RoiAlign
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
        rois: {shape: [1, 4], values: [1.0]}
        batch_indices: {values: [1]}
      raises: true
