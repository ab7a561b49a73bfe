format: 1
known:
  - reason: Quantising adds the zero point before it rounds, so with an odd one ties go the other way.
    example: float32 QuantizeLinear, on x = [0.25], y_scale = 0.5, y_zero_point = 1, gives 2 in y; the right value is
      1.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: QuantizeLinear, case: [per_tensor, ties_go_to_even, ties_per_axis], dtype: [float16, float32],
         direction: forward, symptom: wrong, max_error: 0.25}
      - {op: DynamicQuantizeLinear, case: ties_go_to_even, direction: forward, symptom: wrong, max_error: 0.38,
         max_share: 0.48}
      - {op: QLinearMatMul, case: ties_go_to_even, direction: forward, symptom: wrong, max_error: 0.25}
    witness:
      op: QuantizeLinear
      dtypes: [float32]
      inputs:
        x: {values: [0.25]}
        y_scale: {shape: [], values: [0.5]}
        y_zero_point: {shape: [], dtype: int16, values: [1]}
    gives: 2.0

  - reason: QuantizeLinear rearranges its division, which moves a quotient just off a tie onto it.
    example: float32 QuantizeLinear, on x = [0.5000001], y_scale = 1, y_zero_point = 0, gives 0 in y; the right value
      is 1.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: QuantizeLinear, case: [just_off_a_tie, quantise], dtype: float32, direction: forward, symptom: wrong,
         max_error: 1.5, max_share: 0.95}
    witness:
      op: QuantizeLinear
      dtypes: [float32]
      inputs:
        x: {values: [0.50000006]}
        y_scale: {shape: [], values: [1.0]}
        y_zero_point: {shape: [], values: [0]}
    gives: 0.0

  - reason: DynamicQuantizeLinear of a tensor of zeros gives the scale 0, where the reference gives 1.
    example: float32 DynamicQuantizeLinear, on x = [0], gives 0 in y_scale; the right value is 1.
    kind: undecided
    versions: ["2026.5.1"]
    checks:
      - {op: DynamicQuantizeLinear, case: all_zeros, direction: forward, symptom: wrong, max_error: 1.5}
    witness:
      op: DynamicQuantizeLinear
      dtypes: [float32]
      inputs:
        x: {values: [0.0]}
      outputs: [y_scale]
    gives: 0.0

  - reason: QuantizeLinear refuses a last block that is short.
    example: float32 QuantizeLinear with block_size 4, on x of shape [1, 5], y_scale = [1, 1] of shape [1, 2], raises
      an error.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: QuantizeLinear, case: blocked, dtype: [bfloat16, float16, float32], direction: forward, symptom:
         rejected}
    witness:
      op: QuantizeLinear
      attrs: {block_size: 4}
      dtypes: [float32]
      inputs:
        x: {shape: [1, 5], values: [1.0]}
        y_scale: {shape: [1, 2], values: [1.0]}
