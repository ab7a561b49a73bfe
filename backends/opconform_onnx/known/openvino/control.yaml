format: 1
known:
  - reason: A Scan whose body hands a state on to a scan output gives the state after the step, and not before it.
    example: float32 Scan with num_scan_inputs 1, on first = [5], x = [1, 2] of shape [2, 1], gives 2 in y; the right
      value is 1.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Scan, case: delayed_by_one, direction: forward, symptom: wrong, max_error: 4.5}
    witness: {inputs: {first: {values: [5]}, x: {shape: [2, 1], values: [1, 2]}}, graph: [{op: Scan, in: [first, x],
       out: [last, y], attrs: {num_scan_inputs: 1, body: {inputs: [before, item], outputs: [item, before]}}}],
       dtypes: [float32], backward: false}
    gives: 2.0
