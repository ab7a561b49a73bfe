op: STFT
dtypes: floats
cases:
  - name: overlapping_frames
    matrix: {onesided: [1, 0]}
    attrs: {onesided: $onesided}
    inputs: {signal: [2, 131, 1], frame_step: {values: 8}, window: {shape: [32], uniform: [0, 1]}}

  - name: no_window
    dtypes: [float32, float64]
    matrix: {step: [5, 25]}
    inputs: {signal: [2, 131, 1], frame_step: {values: $step}, frame_length: {values: 20}}

  - name: complex_signal
    dtypes: [float32]
    attrs: {onesided: 0}
    inputs: {signal: [2, 67, 2], frame_step: {values: 7}, window: [16], frame_length: {values: 16}}

  - name: one_frame
    dtypes: [float32]
    inputs: {signal: [1, 400, 1], frame_step: {values: 160}, window: [400]}

  - name: window_of_another_length
    dtypes: [float32]
    inputs: {signal: [1, 64, 1], frame_step: {values: 8}, window: [20], frame_length: {values: 16}}
    raises: true
