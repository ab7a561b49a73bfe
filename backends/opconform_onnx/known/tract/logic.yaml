format: 1
known:
  - reason: BitShift leaves a negative count, or one past the type's width, to the processor, which wraps it around.
    example: int32 BitShift with direction LEFT, on X = [1], Y = [33], gives 2 in Z; the right value is 0.
    kind: fault
    versions: ["0.23.9"]
    op: BitShift
    case: [every_count, negative_count]
    direction: forward
    symptom: wrong
    max_error: 1.4e+19
    witness: {op: BitShift, opset: 28, attrs: {direction: LEFT}, dtypes: [int32], inputs: {X: {values: [1]}, Y:
       {values: [33]}}}
    gives: 2.0

  - reason: IsInf and IsNaN have no kernel for float64, which shows only when the model runs.
    example: float64 IsInf, on X = [1], raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: IsInf, case: [edge_values, first_opset, one_sign, ordinary], dtype: float64, direction: forward,
         symptom: rejected}
      - {op: IsNaN, case: [edge_values, ordinary], dtype: float64, direction: forward, symptom: rejected}
    witness:
      op: IsInf
      dtypes: [float64]
      inputs:
        X: {values: [1.0]}
