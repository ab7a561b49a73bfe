known:
  - reason: A 16-bit window is computed step by step in 16 bits, its angles included.
    example: "Element 4 of a bfloat16 Blackman window of 400 is 0.00195; the right value is 0.00036."
    kind: undecided
    versions: ["2.13.0"]
    op: [BlackmanWindow, HammingWindow, HannWindow]
    case: sizes
    dtype: [float16, bfloat16]
    symptom: [wrong, imprecise]
    max_error: 0.05
    witness: {op: HannWindow, attrs: {output_datatype: float16}, dtypes: [float16], inputs: {size: {values: 17, dtype: int64}}}
