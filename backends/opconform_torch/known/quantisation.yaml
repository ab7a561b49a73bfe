known:
  - reason: The x86 kernels add the zero point before rounding, so with an odd one a tie goes the other way.
    example: "0.5 with scale 1 and zero point 1 gives 2; the right value is round(0.5) + 1 = 1."
    versions: ["2.13.0"]
    status: fail
    depends_on_processor: true
    op: QuantizeLinear
    dtype: float32
    checks:
      - {case: ties_go_to_even, params: {zero: 11, to: [uint8, int8]}}
      - {case: ties_per_axis}
