known:
  - reason: Integer Div lets the processor trap on the lowest integer divided by -1, which kills the process.
    example: "int32 -2147483648 / -1 dies with SIGFPE; any value or an error would do."
    versions: ["1.32.0"]
    status: crash
    depends_on_processor: true   # x86 traps, and Arm does not
    op: Div
    case: [div_intmin, lowest_by_minus_one]
    dtype: [int32, int64]

  - reason: Integer Pow computes in float64, so results past 2^53 lose digits.
    example: "int64 3 to the power 39 gives 4052555153018976256; the right value is 4052555153018976267."
    versions: ["1.32.0"]
    op: Pow
    case: integers_past_2_to_the_53

  - reason: The optimiser turns (1/d)·x into x/d for integers too, where 1/d is truncated.
    example: "int64 (1/2)·6 gives 3; the right value is 0."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Div+Mul
    case: [divmul_int, reciprocal_times]
    dtype: [int32, int64]

  - reason: The optimiser turns (1/d)·x into x/d without the axes that the constant 1 adds.
    example: "With a 1 of shape [1, 1], and d and x of shape [2], the result has shape [2]; the right shape is [1, 2]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Div+Mul
    case: reciprocal_adds_axes
    direction: forward

  - reason: The optimiser loses x when it rewrites (1/d)·x and x comes from a Cast that it also removes.
    example: "(1/d)·Cast(x, to=float32) on float32 is rejected as an invalid model; for x = [2, 4] and d = [1, 2] it is [2, 2]."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    op: Cast+Div+Mul
    case: cast_divmul

  - reason: The optimiser drops an Add, Sub, Mul or Div whose float64 constant is 0 or 1 once rounded to float32.
    example: "float64 -(|1|·1.00000001) gives -1; the right value is -1.00000001."
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=basic", "onnxruntime:optimize=all", onnx-backend]
    case: nearly_neutral_constant
    checks:
      - {op: [Abs+Add+Neg, Abs+Sub+Neg], direction: forward}
      - {op: [Abs+Mul+Neg, Abs+Div+Neg]}
