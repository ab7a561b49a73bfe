format: 1
known:
  - reason: Einsum takes an ellipsis only where it stands for as many axes of one size in every operand.
    example: float32 Einsum with equation i...j,j->i..., on Inputs0 = [1] of shape [1, 1, 1, 1], Inputs1 = [1], gives
      Output the shape [1, 1]; the right one is [1, 1, 1].
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Einsum, case: [ellipsis, one_operand], dtype: float32, direction: forward, symptom: shape}
      - {op: Einsum, case: ellipsis_broadcasts, dtype: [float16, float32, float64], symptom: rejected}
    witness:
      op: Einsum
      attrs: {equation: "i...j,j->i..."}
      dtypes: [float32]
      inputs:
        Inputs0: {shape: [1, 1, 1, 1], values: [1.0]}
        Inputs1: {values: [1.0]}
      backward: false

  - reason: Einsum's optimiser fails on an axis that one operand repeats, and on a scalar operand.
    example: float32 Einsum with equation iij,jk->ik, on Inputs0 = [1, 1, 1, 1] of shape [2, 2, 1], Inputs1 = [1] of
      shape [1, 1], raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: Einsum, case: two_operands, dtype: float32, symptom: rejected}
      - {op: Einsum, case: two_operands, dtype: float32, direction: backward, symptom: rejected}
    witness:
      op: Einsum
      attrs: {equation: "iij,jk->ik"}
      dtypes: [float32]
      inputs:
        Inputs0: {shape: [2, 2, 1], values: [1.0]}
        Inputs1: {shape: [1, 1], values: [1.0]}
      backward: false

  - reason: Products of wide integers, and some in float64 and uint8, have no kernel, which shows as a panic or a failed
      check.
    example: int64 MatMul, on A of shape [5, 9], B of shape [9, 4], kills the process.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: MatMul, case: [integers, integers_past_2_to_the_24, integers_past_2_to_the_53], dtype: [int64,
         uint32, uint64], direction: forward, symptom: crash}
      - {op: Einsum, case: [batched_product, integers_past_2_to_the_53], direction: forward, symptom: crash}
      - {op: Gemm, case: gemm_int64, dtype: int64, direction: forward, symptom: crash}
      - {op: Gemm, case: [bias_past_2_to_the_53, integers, integers_past_2_to_the_24], dtype: [int32, int64,
         uint32, uint64], direction: forward, symptom: rejected}
      - {op: Attention, case: [cross_attention, heads_side_by_side, one_score_far_ahead, past], dtype: float64,
         symptom: rejected}
      - {op: Einsum, case: batched_product, dtype: uint8, direction: forward, symptom: rejected}
    witness:
      op: MatMul
      dtypes: [int64]
      inputs:
        A: {shape: [5, 9], values: [-2]}
        B: {shape: [9, 4], values: [0]}

  - reason: Type rules that are narrower than ONNX's reject parameters of another type or rank.
    example: float32 Gemm, on A = [1], B = [1] of shape [1, 1], raises an error.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: [BatchNormalization, DequantizeLinear, Gemm], case: [float32_parameters, other_ranks, per_tensor],
         symptom: rejected}
      - {op: [QLinearMatMul, QuantizeLinear], case: [no_zero_point, per_axis, per_tensor, precision,
         scale_of_another_dtype, ties_go_to_even], dtype: [float16, float32, int8, uint8], direction: forward,
         symptom: rejected}
      - {file: patterns/found.yaml, case: transpose_then_quantise_by_another_dtype, dtype: float32,
         direction: forward, symptom: rejected}
    witness:
      op: Gemm
      opset: 29
      dtypes: [float32]
      inputs:
        A: {values: [1.0]}
        B: {shape: [1, 1], values: [1.0]}
      backward: false
