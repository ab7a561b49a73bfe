format: 1
known:
  - reason: Softmax and LogSoftmax round the difference from the maximum, and each step after it, to 16 bits.
    example: bfloat16 LogSoftmax, on input = [1000, 1004], gives -0.0155 in output; the right value is -0.01815.
    kind: undecided
    depends_on_processor: true
    versions: ["0.10.2"]
    checks:
      - {op: Softmax, case: activations, dtype: bfloat16, symptom: imprecise, max_error: 0.0015}
      - {op: Softmax, case: [long, softmax, wide_spread], dtype: bfloat16, symptom: [wrong, imprecise], max_error:
         0.25, max_share: 0.34}
      - {op: LogSoftmax, case: [each_axis, nearly_uniform, needs_a_shift, rows, softmax, wide_spread], dtype:
         [bfloat16, float16], symptom: [wrong, imprecise], max_error: 0.11, max_share: 0.058}
    witness: {op: LogSoftmax, dtypes: [bfloat16], inputs: {input: {values: [1000, 1004]}}, backward: false}
    gives: -0.0155
