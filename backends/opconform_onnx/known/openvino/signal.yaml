known:
  - reason: HammingWindow ignores the alpha and beta of opset 29, where it could refuse them.
    example: With an alpha of 3 and a beta of 1, the first element is 0.087; the right value is 2.
    kind: fault
    versions: ["2026.5.1"]
    gives: [0.0869565, 1.0]
    checks:
      - {op: HammingWindow, case: coefficients, symptom: wrong, max_error: 1.6}
    witness: {op: HammingWindow, opset: 29, attrs: {alpha: 3, beta: 1}, inputs: [{values: 2, dtype: int64}]}

  - reason: A transform whose length is no power of two loses digits as that length grows.
    example: A float32 transform of 1,031 points is 0.1% of its usual size off.
    kind: fault
    versions: ["2026.5.1"]
    ordinary: true
    checks:
      - {op: DFT, case: [impulse, lengths, long], dtype: float32, symptom: imprecise, max_error: 0.0025}
      - {op: DFT, case: real_to_half, dtype: float32, direction: backward, symptom: imprecise, max_error: 0.0025}
    witness: {op: DFT, inputs: [{shape: [1, 67, 1], values: [1, -2, 0.5]}], backward: false}

  - reason: A one-sided DFT takes the last axis for one of the signal, and a dft_length is applied to axis 1.
    example: The one-sided transform of a [1, 4, 1] signal has shape [1, 3, 1, 2].
    kind: fault
    versions: ["2026.5.1"]
    ordinary: true
    checks:
      - {op: DFT, case: [cut_or_padded, real_to_half], direction: forward, symptom: shape}
      - {op: DFT, case: cut_or_padded, params: {length: 8}, direction: backward, symptom: shape}
      - {op: DFT, case: [axis_as_an_attribute, half_to_real], symptom: shape}
      - {op: DFT, case: half_to_real, dtype: float32, symptom: rejected}
      - {op: DFT, case: cut_or_padded, params: {length: 21}, direction: backward, symptom: wrong, max_error: 3.5}
      - {op: STFT, case: [complex_signal, frames, no_window, one_frame, overlapping_frames], direction: backward, symptom: [rejected, wrong], max_error: 10}
    witness: {op: DFT, attrs: {onesided: 1}, inputs: [{shape: [1, 4, 1], values: [1, 2]}], backward: false}
