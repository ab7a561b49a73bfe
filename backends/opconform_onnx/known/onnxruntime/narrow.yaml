known:
  - reason: Without saturation, a number that rounds to just past float8_e5m2's range becomes NaN.
    example: "61440 gives NaN; the right value is inf."
    kind: fault
    versions: ["1.32.0"]
    op: [Cast, CastLike, QuantizeLinear]
    case: [to_float8, like_a_narrow_type, not_saturated]
    params: {to: float8_e5m2}
    symptom: non-finite
    max_share: 0.005
    witness: {op: Cast, attrs: {to: float8_e5m2, saturate: 0}, dtypes: [float32], inputs: {input: {values: [61440]}}}

  - reason: Without saturation, a number from 480 to 496 becomes the largest float8_e4m3fn.
    example: "480 gives 448; the right value is NaN."
    kind: fault
    versions: ["1.32.0"]
    op: [Cast, QuantizeLinear]
    params: {to: float8_e4m3fn}
    symptom: non-finite
    checks:
      - {case: integers_to_float8, params: {saturate: 0}, max_share: 0.033}
      - {case: not_saturated, max_share: 0.005}
    witness: {op: Cast, attrs: {to: float8_e4m3fn, saturate: 0}, dtypes: [float32], inputs: {input: {values: [480]}}}
    gives: 448

  - reason: A cast to a 4-bit or 2-bit integer rounds ties away from zero, where ONNX has them go to even, or cuts.
    example: "2.5 gives 3; the right value is 2."
    kind: fault
    versions: ["1.32.0"]
    op: [Cast, CastLike]
    case: [to_small_integers, like_a_narrow_type]
    params: {to: [int4, uint4, int2, uint2]}
    dtype: [float16, float32]
    symptom: wrong
    max_error: 3  # a code that wraps
    max_share: 0.53
    witness: {op: Cast, attrs: {to: int4}, dtypes: [float32], inputs: {input: {values: [2.5]}}}
    gives: 3

  - reason: A cast from float8 to bool asks whether the bits are zero, and not whether the number is.
    example: "-0 gives true, and the smallest float8_e8m0fnu gives false."
    kind: fault
    versions: ["1.32.0"]
    op: Cast
    case: widened
    params: {to: bool}
    dtype: [float8_e4m3fn, float8_e5m2, float8_e8m0fnu]
    symptom: wrong
    max_error: 1
    max_share: 0.005
    witness: {op: Cast, attrs: {to: bool}, dtypes: [float8_e4m3fn], inputs: {input: {values: [-0.0]}}}

  - reason: >-
      The optimiser turns DequantizeLinear of 4-bit weights and a MatMul into MatMulNBits, which by default
      rounds the activations to 8 bits.
    example: "A float32 product over 96 terms is up to 4% of its usual size off."
    kind: deliberate
    versions: ["1.32.0"]
    case: weights_of_4_bits
    symptom: [wrong, imprecise]
    max_error: 0.15
    depends_on_processor: true
    witness:
      dtypes: [float32]
      backward: false
      inputs:
        w: {shape: [32, 1], values: [0, 1], dtype: int4, const: true}
        scales: {values: [[1]], const: true}
        x: {shape: [1, 32], values: [1, 0.3]}
      graph:
        - {op: Identity, in: [x], out: [activations]}
        - {op: DequantizeLinear, in: [w, scales], out: [weights], attrs: {axis: 0, block_size: 32}}
        - {op: MatMul, in: [activations, weights], out: [y]}
