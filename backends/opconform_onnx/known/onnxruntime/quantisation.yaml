known:
  - reason: >-
      On x86 without VNNI, pairs of uint8 by int8 products are added in 16 bits with saturation.
      The specification allows overflow only in 32 bits.
    example: "uint8 [[255, 255]] times int8 [[127], [127]] gives 32767; the right value is 64770."
    versions: ["1.32.0"]
    status: fail
    depends_on_processor: true
    case: whole_range
    checks:
      - {op: MatMulInteger, dtype: uint8, params: {weights: int8}}
      - {op: ConvInteger, dtype: int8, params: {weights: uint8}}

  - reason: An integer matrix product with no terms leaves its output unwritten.
    example: "MatMulInteger of shapes [3, 0] and [0, 4] returns what was in the buffer; the right result is zeros."
    versions: ["1.32.0"]
    status: fail
    checks:
      - {op: MatMulInteger, case: shapes, params: {a: [[3, 0]]}}
      - {op: QLinearMatMul, case: no_terms}

  - reason: A zero point for each row of the left matrix is rejected as invalid, though the specification describes it.
    example: "A of shape [4, 4] with a_zero_point of shape [4] is an error."
    versions: ["1.32.0"]
    status: fail
    checks:
      - {op: MatMulInteger, case: zero_point_per_row}
      - {op: QLinearMatMul, case: per_row_and_column, params: {rows: [[5]]}}
