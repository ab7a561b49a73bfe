known:
  - reason: NonZero treats a scalar as a vector of one, as NumPy once did and the specification says not to.
    example: "The scalar 1 gives shape [1, 1]; the right shape is [0, 1]."
    kind: fault
    versions: ["1.32.0"]
    op: NonZero
    case: scalar
    symptom: shape
    witness: {op: NonZero, dtypes: [float32], inputs: {X: {shape: [], values: [1]}}}

  - reason: The optimiser turns a Gather of a Range into a Slice, which reads negative bounds in another way.
    example: "[0, 1, 2] at Range(-1, 1, 1) gives []; the right result is [2, 0]."
    kind: fault
    ordinary: true
    versions: ["1.32.0"]
    backend: ["onnxruntime:optimize=all", onnx-backend]
    op: Range+Gather
    case: gather_of_a_range
    symptom: shape
    checks:
      - {params: {start: -3}}
      - {params: {limit: [-1, -2]}}
    witness:
      dtypes: [float32]
      inputs:
        a: {shape: [], values: [-1]}
        b: {shape: [], values: [1]}
        c: {shape: [], dtype: int64, values: [1]}
        d: {values: [1]}
      graph:
        - {op: Range, in: [a, b, c], out: [t1]}
        - {op: Gather, in: [d, t1], out: [t2]}
      backward: false
