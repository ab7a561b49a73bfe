format: 1
known:
  - reason: power turns an integer exponent into a float32, so a large odd one becomes even.
    example: float32 Pow, on X = [-1], Y = [16777217], gives 1 in Z; the right value is -1.
    kind: fault
    versions: ["0.10.2"]
    checks:
      - {op: Pow, case: odd_exponent_past_float32, dtype: float32, direction: forward, symptom: wrong, max_error:
         3.0, max_share: 0.32}
    witness:
      op: Pow
      dtypes: [float32]
      inputs:
        X: {values: [-1.0]}
        Y: {dtype: int64, values: [16777217]}
      backward: false
    gives: 1.0
