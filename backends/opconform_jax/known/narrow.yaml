known:
  - reason: A conversion to int32 turns the largest float4 into the largest integer.
    example: 6 gives 2147483647.
    kind: fault
    versions: ["0.10.2"]
    gives: 2147483647.0
    checks:
      - {op: Cast, case: widened, dtype: float4_e2m1fn, symptom: wrong, max_error: 560000000.0, max_share: 0.26}
    witness: {op: Cast, attrs: {to: int32}, dtypes: [float4_e2m1fn], inputs: [{values: [6]}]}

  - reason: Compiling a concatenation of 2-bit integers along their last axis fails a check, and ends the process.
    example: Two uint2 matrices of 3 by 5 and 3 by 7.
    kind: fault
    versions: ["0.10.2"]
    checks:
      - {op: Concat, case: joined, direction: forward, dtype: uint2, symptom: crash}
    witness: {op: Concat, attrs: {axis: 1}, dtypes: [uint2], inputs: [{shape: [3, 5], values: [1]}, {shape: [3, 7], values: [1]}]}
