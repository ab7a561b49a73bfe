known:
  - reason: CausalConvWithState ignores its dilation.
    example: Two taps with a dilation of 2 keep a state of one element; the right size is 2.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: CausalConvWithState, case: dilated, direction: forward, symptom: [shape, wrong], max_error: 20}
    witness: {op: CausalConvWithState, opset: 29, attrs: {dilation: 2}, inputs: [{values: [[[1, 2, 3]]]}, {values: [[[1, 1]]]}], backward: false}

  - reason: CausalConvWithState refuses an activation of "none" that is stated.
    example: The model cannot be loaded.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: CausalConvWithState, case: prefill, dtype: [float16, float32], symptom: rejected}
    witness: {op: CausalConvWithState, attrs: {activation: none}, inputs: [{values: [[[1, 2, 3]]]}, {values: [[[1, 1]]]}], backward: false}
