format: 1
known:
  - reason: BitShift of 8 and 16 bits saturates where bits should be shifted out, and wraps a count past the width
      around.
    example: uint8 BitShift+Cast with direction LEFT, to 6, on x = [3], n = [7], gives 255 in y; the right value is
      128.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: BitShift, dtype: [int16, int8, uint16, uint8], direction: forward, symptom: wrong, max_error: 430.0}
    witness: {dtypes: [uint8], opset: 28, inputs: {x: {values: [3]}, n: {values: [7]}}, graph: [{op: BitShift, in:
       [x, n], out: [t], attrs: {direction: LEFT}}, {op: Cast, in: [t], out: [y], attrs: {to: int32}}]}
    gives: 255.0
