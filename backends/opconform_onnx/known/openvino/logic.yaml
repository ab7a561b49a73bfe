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

  - reason: Where constant weights are unpacked for a product, a shift to the right rounds and does not truncate.
    example: float32 com.microsoft.MatMulNBits with K 16, N 1, block_size 16, on A of shape [1, 16], B of shape [1,
      1, 8], scales = [1] of shape [1, 1], gives 8 in Y; the right value is 0.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: com.microsoft.MatMulNBits, direction: forward, symptom: wrong, max_error: 4.0}
    witness: {op: com.microsoft.MatMulNBits, attrs: {K: 16, N: 1, block_size: 16}, inputs: {A: {shape: [1, 16],
       values: [1]}, B: {shape: [1, 1, 8], values: [31], const: true}, scales: {shape: [1, 1], values: [1], const:
       true}}, dtypes: [float32], backward: false}
    gives: 8.0
