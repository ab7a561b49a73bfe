known:
  - reason: The x86 kernels add the zero point before rounding, so with an odd one a tie goes the other way.
    example: "0.5 with scale 1 and zero point 1 gives 2; the right value is round(0.5) + 1 = 1."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true
    op: QuantizeLinear
    dtype: float32
    symptom: wrong
    max_error: 0.25
    checks:
      - {case: ties_go_to_even, params: {zero: 11, to: [uint8, int8]}}
      - {case: [ties_per_axis, quantise]}
    witness:
      op: QuantizeLinear
      dtypes: [float32]
      inputs:
        x: {shape: [65], values: [0.5]}
        y_scale: {shape: [], values: [1]}
        y_zero_point: {shape: [], dtype: uint8, values: [1]}
    gives: 2

  - reason: Without VNNI, oneDNN adds pairs of 8-bit products in 16 bits with saturation, and _int_mm uses it all the same.
    example: "Under ONEDNN_MAX_CPU_ISA=AVX2 on a processor with VNNI, 64 products of int8 127 by 127 give 8160; the right value is 1032256."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true
    op: MatMulInteger
    checks:
      - {case: whole_range, params: {weights: int8}, symptom: [wrong, imprecise], max_error: 2.3}
      - {case: past_float32, dtype: int8, symptom: wrong, max_error: 1.5}
    witness:
      op: MatMulInteger
      dtypes: [int8]
      inputs: {A: {shape: [1, 64], values: [127]}, B: {shape: [64, 1], values: [127]}}
    gives: 8160
