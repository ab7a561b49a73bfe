known:
  - reason: A transform whose length is no power of two loses digits as that length grows.
    example: A float32 transform of 1,031 points is 0.1% of its usual size off.
    kind: fault
    versions: ["1.19.2"]
    ordinary: true
    checks:
      - {op: DFT, case: [axis_as_an_attribute, cut_or_padded, impulse, lengths, long, real_to_half], dtype: [float32, float64], symptom: imprecise, max_error: 0.0029}
      - {op: STFT, case: [no_window, one_frame], dtype: [float32, float64], symptom: imprecise, max_error: 0.00033}
    witness: {op: DFT, inputs: [{shape: [1, 67, 1], values: [1, -2, 0.5]}], backward: false}

  - reason: It is older than the inverse one-sided DFT, and refuses it.
    example: '`inverse` with `onesided` fails shape inference.'
    kind: deliberate
    versions: ["1.19.2"]
    checks:
      - {op: DFT, case: half_to_real, dtype: [float32, float64], symptom: rejected}
    witness: {op: DFT, attrs: {inverse: 1, onesided: 1}, inputs: [{values: [[[0, 0], [1, 0]]]}], backward: false}

  - reason: STFT of a complex signal with a window reads uninitialised memory.
    example: Such a transform of finite numbers holds NaN.
    kind: fault
    versions: ["1.19.2"]
    depends_on_processor: true
    checks:
      - {op: STFT, case: complex_signal, dtype: float32, symptom: [wrong, non-finite], max_error: .inf}
    witness: {op: STFT, attrs: {onesided: 0}, inputs: {signal: {shape: [2, 67, 2], values: [1, 2, 3]}, frame_step: {values: 7}, window: {shape: [16], values: [1]}}, backward: false}
