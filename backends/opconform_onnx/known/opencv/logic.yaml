format: 1
known:
  - reason: IsNaN of a scalar leaves its result unwritten.
    example: float32 IsNaN, on X = 1, gives True in Y; the right value is False.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: IsNaN, case: shapes, dtype: float32, direction: forward, symptom: [crash, non-finite, wrong],
         max_error: .inf}
    witness:
      op: IsNaN
      dtypes: [float32]
      inputs:
        X: {shape: [], values: [1.0]}

  - reason: BitShift does not broadcast its counts, unless they are a scalar.
    example: int64 BitShift with direction LEFT, on X = [1], Y = [1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: BitShift, case: [broadcast_both_ways, broadcasts, every_count], direction: forward, symptom: rejected}
      - {op: com.microsoft.MatMulNBits, direction: forward, symptom: rejected}
    witness:
      op: BitShift
      attrs: {direction: LEFT}
      opset: 28
      dtypes: [int64]
      inputs:
        X: {values: [1]}
        Y: {shape: [2], values: [1]}

  - reason: IsInf refuses to detect neither sign.
    example: float32 IsInf with detect_negative 0, detect_positive 0, on X = [1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: IsInf, case: one_sign, direction: forward, symptom: rejected}
    witness:
      op: IsInf
      attrs: {detect_negative: 0, detect_positive: 0}
      dtypes: [float32]
      inputs:
        X: {values: [1.0]}
