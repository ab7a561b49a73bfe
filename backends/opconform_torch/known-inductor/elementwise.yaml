known:
  - reason: The vector code for remainder goes through the quotient, and so gives an infinity where that overflows.
    example: "Mod of 17 float32 copies of 1e30 by 1e-30 begins with -inf; the right value is 8.1668e-31."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true
    op: Mod
    case: huge_quotient
    params: {fmod: 0}
    symptom: [non-finite, wrong, imprecise]
    max_error: 1.5
    witness:
      op: Mod
      opset: 28
      dtypes: [float32]
      inputs: {A: {shape: [17], values: [1e+30]}, B: {values: [1e-30]}}
      backward: false
    gives: -.inf
