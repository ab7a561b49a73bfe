known:
  - reason: HammingWindow ignores the alpha and beta of opset 29, where it could refuse them.
    example: With an alpha of 3 and a beta of 1, the first element is 0.087; the right value is 2.
    kind: fault
    versions: ["5.1.0"]
    gives: [0.0869565, 1.0]
    checks:
      - {op: HammingWindow, case: coefficients, symptom: wrong, max_error: 1.5}
    witness: {op: HammingWindow, opset: 29, attrs: {alpha: 3, beta: 1}, inputs: [{values: 2, dtype: int64}]}

  - reason: A window of integers is rounded to nearest, where the Cast in its function body cuts.
    example: 0.75 gives 1.
    kind: undecided
    versions: ["5.1.0"]
    gives: 1.0
    checks:
      - {op: BlackmanWindow, case: integers, symptom: wrong, max_error: 1.6, max_share: 0.52}
      - {op: HammingWindow, case: integers, symptom: wrong, max_error: 1.6}
      - {op: HannWindow, case: integers, symptom: wrong, max_error: 1.6, max_share: 0.52}
    witness: {op: HannWindow, dtypes: [int32], attrs: {output_datatype: int32}, inputs: [{values: 3, dtype: int64}]}

  - reason: An inverse DFT of a real signal reads imaginary parts from uninitialised memory.
    example: Its results change from run to run.
    kind: fault
    versions: ["5.1.0"]
    depends_on_processor: true
    checks:
      - {op: DFT, case: [axis_as_an_attribute, lengths], symptom: [wrong, non-finite], max_error: .inf}
    witness: {op: DFT, attrs: {inverse: 1}, inputs: [{shape: [3, 16, 1], values: [1, 2, 3]}], backward: false}

  - reason: A dft_length below the signal's length corrupts the heap.
    example: 13 samples cut to 8 end the process on some runs.
    kind: fault
    versions: ["5.1.0"]
    depends_on_processor: true
    checks:
      - {op: DFT, case: cut_or_padded, symptom: crash}
    witness: {op: DFT, inputs: [{shape: [13, 2, 11, 2], values: [1]}, {values: 8}, {values: 0}]}
