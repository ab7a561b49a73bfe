format: 1
known:
  - reason: ThresholdedRelu and Shrink multiply by a mask, which turns an infinity into NaN.
    example: float32 ThresholdedRelu, on X = [-infinity], gives NaN in Y; the right value is 0.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: ThresholdedRelu, case: non_finite, direction: forward, symptom: non-finite, max_share: 0.19}
      - {op: Shrink, case: non_finite, dtype: [float16, float32], direction: forward, symptom: non-finite,
         max_share: 0.3}
    witness:
      op: ThresholdedRelu
      dtypes: [float32]
      inputs:
        X: {values: [-.inf]}
      backward: false
    gives: .nan

  - reason: Softplus of a negative number and Erf of a small one have an absolute error, which leaves few digits.
    example: float32 Softplus, on X = [1, -10.71856], gives 2.289e-05 in Y; the right value is 2.213e-05.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Softplus, dtype: [float16, float32], direction: forward, symptom: imprecise, max_error: 1.2e-05}
      - {op: Erf, case: small, dtype: [bfloat16, float32], direction: forward, symptom: wrong, max_error: 0.1,
         max_share: 0.19}
    witness:
      op: Softplus
      dtypes: [float32]
      inputs:
        X: {values: [1.0, -10.71855640411377]}
      backward: false
    gives: 2.289e-05
