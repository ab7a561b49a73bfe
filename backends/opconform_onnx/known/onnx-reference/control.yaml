format: 1
known:
  - reason: A Loop that has a trip count and no condition never runs its body.
    example: One trip that doubles [1] gives 1; the right value is 2.
    kind: fault
    ordinary: true
    versions: ["1.24.0"]
    checks:
      - {op: Loop, case: through_a_loop, dtype: [float8_e4m3fn, int4], symptom: wrong, max_error: 4.9}
      - {op: Loop, case: [values_change_places, counted, count_changes], direction: forward, symptom: wrong,
         max_error: 200}
      - {op: Loop, case: a_value_grows, direction: forward, symptom: shape}
      - {op: Neg+Loop, case: scan_outputs, symptom: rejected}
    witness:
      dtypes: [float32]
      inputs: {m: {shape: [], values: [1]}, x: {values: [1]}}
      graph:
        - op: Loop
          in: [m, null, x]
          out: [y]
          attrs: {body: {inputs: [i, go, v], graph: [{op: Add, in: [v, v], out: [more]}], outputs: [go, more]}}
      backward: false
    gives: 1

  - reason: Scan reads only forward along the first axis, and says that the rest is not implemented.
    example: A Scan with scan_input_directions [1] is rejected.
    kind: deliberate
    versions: ["1.24.0"]
    op: Scan
    case: axes_and_directions
    symptom: rejected
    witness:
      dtypes: [float32]
      inputs: {first: {values: [5]}, x: {shape: [2, 1], values: [1, 2]}}
      graph:
        - op: Scan
          in: [first, x]
          out: [last, y]
          attrs: {num_scan_inputs: 1, scan_input_directions: [1], body: {inputs: [before, item], outputs: [item, before]}}
      backward: false
