format: 1
known:
  - reason: The optimiser removes a cast to a narrower type and back.
    example: int32 Cast+Cast+Neg with to 4, to 6, on x = [70000], gives -70000 in y; the right value is -4464.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Cast+Cast+Neg, case: cast_there_and_back, direction: forward, symptom: wrong, max_error: 5.7}
      - {op: Cast+Cast, case: cast_chain, direction: forward, symptom: wrong, max_error: 1.5, max_share: 0.65}
    witness: {dtypes: [int32], inputs: {x: {values: [70000]}}, graph: [{op: Cast, in: [x], out: [a], attrs: {to:
       uint16}}, {op: Cast, in: [a], out: [b], attrs: {to: int32}}, {op: Neg, in: [b], out: [y]}]}
    gives: -70000.0

  - reason: QuantizeLinear with a constant negative scale gives wrong levels.
    example: float32 Relu+QuantizeLinear+Cast with to 6, on x = [3], scale = -1, gives 255 in y; the right value is
      0.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Relu+QuantizeLinear, case: relu_before_quantising, direction: forward, symptom: wrong, max_error:
         390.0}
      - {op: DequantizeLinear+MaxPool+QuantizeLinear, case: around_a_pool, direction: forward, symptom: wrong,
         max_error: 1.5}
    witness: {dtypes: [float32], inputs: {x: {values: [3]}, scale: {shape: [], values: [-1], const: true}}, graph:
       [{op: Relu, in: [x], out: [a]}, {op: QuantizeLinear, in: [a, scale], out: [b]}, {op: Cast, in: [b], out: [y],
       attrs: {to: int32}}], backward: false}
    gives: 255.0

  - reason: The fusions into Gelu and Swish take constants that are only nearly right, and drop the axes that they
      add by broadcasting.
    example: 'float32 Div+Erf+Add+Mul+Mul, on a = [1], b = 1.4142, c = [1] of shape [1, 1], d = 0.5, fails: t5: shape
      is [1], expected [1, 1].'
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Div+Erf+Add+Mul+Mul, case: nearly_gelu, dtype: float32, direction: forward, symptom: shape}
      - {op: Mul+Sigmoid+Mul, case: quick_gelu_with_a_shaped_factor, dtype: float32, direction: forward, symptom:
         shape}
      - {op: Div+Erf+Add+Mul+Mul, case: nearly_gelu, dtype: float32, direction: forward, symptom: [shape, imprecise],
         max_error: 7.3e-05}
    witness:
      dtypes: [float32]
      inputs:
        a: {values: [1.0]}
        b: {shape: [], values: [1.4142], const: true}
        c: {shape: [1, 1], values: [1.0], const: true}
        d: {shape: [], values: [0.5], const: true}
      graph:
        - {op: Div, in: [a, b], out: [t1]}
        - {op: Erf, in: [t1], out: [t2]}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Mul, in: [a, t3], out: [t4]}
        - {op: Mul, in: [t4, d], out: [t5]}
      backward: false
