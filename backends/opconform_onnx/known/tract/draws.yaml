format: 1
known:
  - reason: RandomNormalLike and RandomUniformLike ask for a `shape` attribute, which they do not have.
    example: "An input of shape [3] is an error; the right result has shape [3]."
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    op: [RandomNormalLike, RandomUniformLike]
    symptom: rejected
    witness: {op: RandomUniformLike, opset: 21, dtypes: [float32], inputs: {input: {values: [1, 1, 1]}}}

  - reason: RandomNormal and RandomUniform read their float16 parameters as float32, which fails its own check.
    example: "A float16 result of shape [3] is an error."
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    op: [RandomNormal, RandomUniform]
    dtype: float16
    symptom: rejected
    witness: {op: RandomUniform, opset: 21, dtypes: [float16], attrs: {shape: [3], dtype: float16}}

  - reason: Multinomial picks the last class once the exponential of a logit overflows.
    example: "Logits [1009, 1000, 1000, 1000] always give class 3; nearly every right pick is class 0."
    kind: fault
    versions: ["0.23.9"]
    op: Multinomial
    case: needs_a_shift
    symptom: wrong
    max_error: 1
    max_share: 0
    witness:
      op: Multinomial
      opset: 21
      dtypes: [float32]
      attrs: {sample_size: 64, seed: 3}
      inputs: {input: {shape: [1, 4], values: [1009, 1000, 1000, 1000]}}
