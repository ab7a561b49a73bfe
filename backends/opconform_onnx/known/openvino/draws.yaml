format: 1
known:
  - reason: With no seed, RandomNormal and RandomNormalLike do not draw from a normal distribution.
    example: "50,000 draws lie between -1.21 and 4.73; about 11% of right ones are below -1.21."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    op: [RandomNormal, RandomNormalLike]
    case: [standard, long_like]
    symptom: wrong
    max_error: 0.15
    max_share: 0
    witness: {op: RandomNormal, opset: 21, dtypes: [float32], attrs: {shape: [4096]}}

  - reason: RandomUniform and RandomUniformLike keep float32 limits for a float16 result, which fails their own check.
    example: "A float16 result of shape [3] is an error."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    op: [RandomUniform, RandomUniformLike]
    dtype: float16
    symptom: rejected
    witness: {op: RandomUniform, opset: 21, dtypes: [float16], attrs: {shape: [3], dtype: float16}}

  - reason: With no seed, Multinomial gives the same picks in all calls that come within about a second.
    example: "Three calls in a row on equal logits give the same eight picks."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    op: Multinomial
    case: one_pick_in_each_call
    symptom: wrong
    max_error: 1
    max_share: 0
    witness: {op: Multinomial, opset: 21, dtypes: [float32], inputs: {input: {shape: [1, 64], values: [0]}}}

  - reason: Multinomial returns uninitialised memory once the exponential of a logit overflows.
    example: "Four logits of 1000 give picks such as 1852389946; the right ones are 0 to 3."
    kind: fault
    versions: ["2026.5.1"]
    op: Multinomial
    case: needs_a_shift
    symptom: wrong
    max_error: 1
    witness:
      op: Multinomial
      opset: 21
      dtypes: [float32]
      attrs: {sample_size: 256, seed: 3}
      inputs: {input: {shape: [1, 4], values: [1000]}}
