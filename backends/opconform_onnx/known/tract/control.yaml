format: 1
known:
  - reason: If wants both branches to give one shape, where the specification asks only for one dtype.
    example: float32 If, on c = 1, a = [1], b = [1, 2], raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: If, case: branches_of_other_shapes, dtype: float32, symptom: rejected}
    witness: {inputs: {c: {shape: [], values: [true]}, a: {values: [1]}, b: {values: [1, 2]}}, graph: [{op: If, in:
       [c], out: [y], attrs: {then_branch: {outputs: [a]}, else_branch: {outputs: [b]}}}], dtypes: [float32],
       backward: false}

  - reason: Scan refuses a negative axis unless its body states shapes, which are optional.
    example: float32 Scan with num_scan_inputs 1, scan_input_axes [-1], scan_output_axes [-1], on x = [1, 1, 1, 1] of
      shape [2, 2], raises an error.
    kind: deliberate
    versions: ["0.23.9"]
    checks:
      - {op: Scan, case: axes_and_directions, params: {axis: -1}, symptom: rejected}
    witness: {inputs: {x: {shape: [2, 2], values: [1]}}, graph: [{op: Scan, in: [x], out: [y], attrs:
       {num_scan_inputs: 1, scan_input_axes: [-1], scan_output_axes: [-1], body: {inputs: [item], outputs:
       [item]}}}], dtypes: [float32], backward: false}
