format: 1
known:
  - reason: An If cannot be loaded where a branch reads a value that an outer fusion would remove.
    example: float32 MatMul+Add+If, on c = 1, x = [1] of shape [1, 1], w = [1] of shape [1, 1], b = [1], raises an
      error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: MatMul+Add+If, case: step_of_a_fusion_is_used_inside, symptom: rejected}
    witness: {inputs: {c: {shape: [], values: [true]}, x: {shape: [1, 1], values: [1]}, w: {shape: [1, 1], values:
       [1], const: true}, b: {values: [1], const: true}}, graph: [{op: MatMul, in: [x, w], out: [p]}, {op: Add, in:
       [p, b], out: [s]}, {op: If, in: [c], out: [y], attrs: {then_branch: {graph: [{op: Mul, in: [p, s], out:
       [t]}], outputs: [t]}, else_branch: {outputs: [s]}}}], dtypes: [float32], backward: false}

  - reason: Many Loops fail an assertion on the buffers that their bodies share.
    example: float32 Loop, on m = 2, x = [1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Loop, symptom: rejected}
    witness: {inputs: {m: {shape: [], values: [2]}, x: {values: [1]}}, graph: [{op: Loop, in: [m, null, x], out:
       [y], attrs: {body: {inputs: [i, go, v], graph: [{op: Neg, in: [v], out: [n]}], outputs: [go, n]}}}], dtypes:
       [float32], backward: false}

  - reason: Loop gives the iteration number two axes, where it is a scalar.
    example: A Loop of one iteration that hands its number on as a scan output gives the shape [1, 1, 1], and not [1].
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: Neg+Loop, case: scan_outputs, direction: forward, symptom: shape}
    witness:
      dtypes: [float32]
      inputs: {m: {shape: [], values: [1]}, x: {values: [1]}}
      graph:
        - op: Loop
          in: [m, null, x]
          out: [y, every, places]
          attrs: {body: {inputs: [i, go, v], graph: [{op: Neg, in: [v], out: [n]}], outputs: [go, n, n, i]}}
      backward: false
