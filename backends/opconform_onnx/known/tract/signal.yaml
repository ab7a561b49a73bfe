known:
  - reason: HammingWindow ignores the alpha and beta of opset 29, where it could refuse them.
    example: With an alpha of 3 and a beta of 1, the first element is 0.087; the right value is 2.
    kind: fault
    versions: ["0.23.9"]
    gives: [0.0869565, 1.0]
    checks:
      - {op: HammingWindow, case: coefficients, symptom: wrong, max_error: 1.6}
    witness: {op: HammingWindow, opset: 29, attrs: {alpha: 3, beta: 1}, inputs: [{values: 2, dtype: int64}]}

  - reason: DFT ignores a dft_length that differs from the signal's, and then fails its own check of the shape.
    example: Four samples with a dft_length of 2 are rejected.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: DFT, case: [axis_as_an_attribute, cut_or_padded, real_to_half], symptom: rejected}
      - {op: STFT, case: no_window, direction: backward, dtype: [float32, float64], symptom: rejected}
    witness: {op: DFT, inputs: [{shape: [1, 4, 1], values: [1, 2]}, {values: 2}], backward: false}

  - reason: The edges of the mel bands are a little low, as if they went back to hertz by 2596 in place of 2595. The weights are float32.
    example: Of three bands from 20 to 7,600 Hz in 131,074 points, the last starts at bin 9,942; the right one is 9,948.
    kind: fault
    versions: ["0.23.9"]
    ordinary: true
    gives: [0.0, 0.125, 0.16666667, 0.25, 0.33333334, 0.375]
    checks:
      - {op: MelWeightMatrix, case: [mel_filters, speech], symptom: [imprecise, wrong], max_error: 0.4, max_share: 0.032}
    witness: {op: MelWeightMatrix, inputs: [{values: 13, dtype: int64}, {values: 255}, {values: 16000}, {values: 125, dtype: float32}, {values: 7600}]}

  - reason: STFT reads a float16 window as float32.
    example: Any float16 STFT with a window is rejected.
    kind: fault
    versions: ["0.23.9"]
    op: STFT
    dtype: float16
    symptom: rejected
    witness: {op: STFT, dtypes: [float16], inputs: {signal: {shape: [1, 8, 1], values: [1]}, frame_step: {values: 2}, window: {values: [1, 1, 1, 1]}}, backward: false}
