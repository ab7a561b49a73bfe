format: 1
known:
  - reason: Many integer operators compute in float32, which loses the digits past 2²⁴.
    example: int64 MatMul, on A = [32546133], B = [1], gives 32546132 in Y; the right value is 32546133.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: [Gemm, MatMul], case: integers_past_2_to_the_24, dtype: [int32, int64, uint32, uint64], direction:
         forward, symptom: imprecise, max_error: 3.6e-07}
      - {op: Pow, case: [integers, integers_past_2_to_the_24], dtype: [int32, int64], direction: forward, symptom:
         imprecise, max_error: 9.3e-08}
      - {op: Mod, case: large_integers, dtype: int32, direction: forward, symptom: wrong, max_error: 0.1, max_share:
         0.39}
      - {op: [Div, Resize], case: large_integers, dtype: int32, direction: forward, symptom: imprecise, max_error:
         2.7e-07}
      - {op: PRelu, case: large_integers, dtype: [int32, uint32], direction: forward, symptom: imprecise, max_error:
         1.9e-07}
      - {op: BiasAddGrad, case: integers_past_2_to_the_24, dtype: [int32, int64], direction: forward, symptom:
         imprecise, max_error: 1.7e-07}
      - {op: Relu, case: integer_limits, dtype: int32, direction: forward, symptom: wrong, max_error: 3.0,
         max_share: 0.23}
      - {op: ConvInteger, case: [integer_convolution, past_float32], direction: forward, symptom: [wrong,
         imprecise], max_error: 0.1}
      - {op: MatMulInteger, case: [integers, past_float32], direction: forward, symptom: [wrong, imprecise],
         max_error: 0.1}
    witness:
      op: MatMul
      dtypes: [int64]
      inputs:
        A: {values: [32546133]}
        B: {values: [1]}
    gives: 32550000.0

  - reason: Gemm in float16 rounds its product before it adds the scaled bias.
    example: float16 Gemm with beta 3.0, on A = [-1.2] of shape [1, 1], B = [-0.8] of shape [1, 1], C = [-0.3], gives
      0.05954 in Y; the right value is 0.05978.
    kind: undecided
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: Gemm, dtype: float16, direction: forward, symptom: imprecise, max_error: 0.0023}
    witness:
      op: Gemm
      attrs: {beta: 3.0}
      dtypes: [float16]
      inputs:
        A: {shape: [1, 1], values: [-1.2]}
        B: {shape: [1, 1], values: [-0.8]}
        C: {values: [-0.3], const: true}
      backward: false
    gives: 0.05954

  - reason: Einsum fails on a trace whose result is implicit.
    example: float32 Einsum with equation ii, on Inputs0 = [1] of shape [1, 1], raises an error.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Einsum, case: diagonals, dtype: float32, symptom: rejected}
    witness:
      op: Einsum
      attrs: {equation: ii}
      dtypes: [float32]
      inputs:
        Inputs0: {shape: [1, 1], values: [1.0]}
      backward: false
