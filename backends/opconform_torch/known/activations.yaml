known:
  - reason: The gradient of Gelu's tanh form multiplies an overflowed x² by a slope of 0.
    example: "The gradient at float32 1e20 is NaN; the right value is 1."
    kind: deliberate
    versions: ["2.13.0"]
    op: Gelu
    case: tanh_large
    dtype: [bfloat16, float32, float64]
    direction: backward
    symptom: non-finite
    max_share: 0.28
    witness:
      op: Gelu
      attrs: {approximate: tanh}
      dtypes: [float32]
      inputs: {X: {values: [1e+30]}}
      backward: {upstream: {values: [1]}}
    gives: .nan

  - reason: HardSwish multiplies by 6 before it divides by 6, and so overflows above a sixth of the largest number.
    example: "float32 1e38 gives inf; the right value is 1e38."
    kind: deliberate
    versions: ["2.13.0"]
    op: HardSwish
    case: large
    dtype: [bfloat16, float32, float64]
    direction: forward
    symptom: non-finite
    max_share: 0.095
    witness: {op: HardSwish, dtypes: [float32], inputs: {X: {values: [1e+38]}}, backward: false}
    gives: .inf

  - reason: For an empty input, native_dropout returns a mask of the input's dtype.
    example: "A float32 input of shape [0, 3] gives a float32 mask; it must be bool."
    kind: fault
    versions: ["2.13.0"]
    op: Dropout
    case: shapes
    params: {shape: [[0, 3]]}
    direction: forward
    symptom: dtype
    witness: {op: Dropout, dtypes: [float32], inputs: {data: {values: []}}, outputs: [mask]}

  - reason: By design, clamp broadcasts its limits, where ONNX's must be scalars.
    example: "An input and a min of shape [3] give a result; ONNX forbids them."
    kind: deliberate
    versions: ["2.13.0"]
    op: Clip
    case: limit_is_not_a_scalar
    symptom: accepted
    witness:
      op: Clip
      dtypes: [float32]
      inputs: {input: {values: [1, 2, 3]}, min: {values: [1, 2, 3]}}
      raises: true

  - reason: With AVX-512, oneDNN's gelu gives NaN for +inf.
    example: "Gelu of 17 float32 infinities gives NaN; the right value is inf."
    kind: fault
    versions: ["2.13.0"]
    depends_on_processor: true
    op: [Gelu, GeGLU]
    case: non_finite
    dtype: [float16, bfloat16, float32]
    direction: forward
    symptom: non-finite
    max_share: 0.19
    witness: {op: Gelu, dtypes: [float32], inputs: {X: {shape: [17], values: [.inf]}}, backward: false}
    gives: .nan
