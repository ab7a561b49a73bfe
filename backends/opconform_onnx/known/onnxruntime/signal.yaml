known:
  - reason: A transform whose length is no power of two loses digits as that length grows, in float64 too.
    example: "A float32 STFT of 400 samples is 0.1% of its usual size off; an FFT keeps 0.0001%."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    symptom: imprecise
    max_error: 0.003
    checks:
      - {op: DFT, case: lengths, params: {n: [60, 67]}}
      - {op: DFT, case: real_to_half, params: {n: 17}}
      - {op: DFT, case: half_to_real, params: {length: [12, 17, 24]}}
      - {op: DFT, case: cut_or_padded, params: {length: 21}}
      - {op: DFT, case: long, params: {n: 1031}}
      - {op: DFT, case: [impulse, axis_as_an_attribute]}
      - {op: STFT, case: [no_window, one_frame]}
    witness: {op: DFT, dtypes: [float32], inputs: {input: {shape: [1, 67, 1], values: [1, -2, 0.5]}}, backward: false}

  - reason: An inverse one-sided DFT of fewer than dft_length / 2 + 1 bins leaves out the mirror image of the last.
    example: "The bins [0, 1] with a dft_length of 4 give [0.25, 0, -0.25, 0]; the right values are twice those."
    kind: fault
    versions: ["1.32.0"]
    op: DFT
    case: half_to_real
    params: {length: [12, 24]}
    direction: forward
    symptom: wrong
    max_error: 2.5
    witness:
      op: DFT
      attrs: {inverse: 1, onesided: 1}
      dtypes: [float32]
      inputs: {input: {values: [[[0, 0], [1, 0]]]}, dft_length: {values: 4}}
      backward: false

  - reason: The function bodies of the two operators with a state reject a sequence of no tokens.
    example: "An input of shape [1, 1, 0] is rejected; the state must come back unchanged."
    kind: fault
    versions: ["1.32.0"]
    op: [CausalConvWithState, LinearAttention]
    case: no_tokens
    symptom: rejected
    witness:
      op: CausalConvWithState
      dtypes: [float32]
      inputs: {input: [1, 1, 0], weight: {values: [[[1, 2]]]}}
      backward: false
