format: 1
known:
  - reason: BitShift leaves a count past the type's width to the processor, which wraps it around.
    example: uint8 BitShift with direction LEFT, on X = [1], Y = [34], gives 4 in Z; the right value is 0.
    kind: fault
    versions: ["1.19.2"]
    op: BitShift
    case: every_count
    dtype: [uint32, uint64, uint8]
    direction: forward
    symptom: wrong
    max_error: 5700000000.0
    max_share: 0.85
    witness:
      op: BitShift
      attrs: {direction: LEFT}
      dtypes: [uint8]
      inputs:
        X: {values: [1]}
        Y: {values: [34]}
    gives: 4.0
