known:
  - reason: Between the two smallest float8_e8m0fnu, a conversion rounds up and not to nearest.
    example: "1.25 · 2⁻¹²⁷ gives 2⁻¹²⁶; the right value is 2⁻¹²⁷."
    kind: fault
    versions: ["2.13.0"]
    op: Cast
    case: to_a_power_of_two
    symptom: [non-finite, wrong]
    max_error: 1.0e-38
    max_share: 0.005
    witness:
      op: Cast
      attrs: {to: float8_e8m0fnu, round_mode: nearest, saturate: 0}
      dtypes: [float32]
      inputs: {input: {values: [1.25*2**-127]}}
