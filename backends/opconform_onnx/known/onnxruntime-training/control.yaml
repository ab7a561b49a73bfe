format: 1
known:
  - reason: The gradient builder has no rule for If and Loop, and fails an assertion or dies where it should say so.
    example: The gradient of float32 If, on c = 1, a = [1], b = [1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: If, dtype: [float16, float32, float64], direction: backward, symptom: rejected}
      - {op: Neg+Identity+If, case: outer_values, direction: backward, symptom: rejected}
      - {op: MatMul+Add+If, case: step_of_a_fusion_is_used_inside, direction: backward, symptom: crash}
      - {op: Loop, case: counted, dtype: [float16, float32], direction: backward, symptom: rejected}
      - {op: Neg+Loop, case: scan_outputs, direction: backward, symptom: rejected}
    witness: {inputs: {c: {shape: [], values: [true]}, a: {values: [1]}, b: {values: [1]}}, graph: [{op: If, in:
       [c], out: [y], attrs: {then_branch: {outputs: [a]}, else_branch: {outputs: [b]}}}], dtypes: [float32]}
