format: 1
known:
  # One entry for the whole type, so it hides any other wrong value in bfloat16. --no-known shows them.
  - reason: >-
      float32 is rounded to bfloat16 wrongly: upwards only if the last kept bit is odd. A quarter of
      all inexact results are the farther neighbour.
    example: "Cast of 1.005859375 to bfloat16 gives 1; the right value is 1.0078125."
    versions: ["2026.5.1"]
    case: "*"
    dtype: bfloat16
    depends_on_processor: true

  - reason: >-
      A ConvTranspose that shares a constant weight with a Conv reads it in the Conv's layout, if it has as many
      inputs as outputs. With a weight of its own it is right.
    example: >-
      With x = [1, 0] and 1x1 weights [[1, 2], [3, 4]] for both, ConvTranspose gives the Conv's [1, 3];
      the right value is [1, 2].
    versions: ["2026.5.1"]
    case: [conv_activation, conv_pool]
    direction: backward
    dtype: float32
    depends_on_processor: true

  - reason: Expand to a constant shape does nothing where it should turn an axis of 1 into an empty one.
    example: "Shape [1, 3] expanded to the constant [0, 3] stays [1, 3]."
    versions: ["2026.5.1"]
    op: BiasAddGrad
    case: degenerate_shapes
    params: {dy: [[0, 3]]}
    direction: backward

  - reason: Some empty tensors kill the process with SIGFPE while the model is compiled.
    example: "Compress of [1, 2] with the condition [] crashes; the right value is []."
    versions: ["2026.5.1"]
    status: crash
    checks:
      - {op: Compress, case: all_or_none, params: {condition: [[]]}}
      - {op: BiasAddGrad, case: degenerate_shapes, params: {dy: [[2, 0, 3]]}, direction: backward}

  - reason: BitShift to the right keeps only 24 bits, as float32 does.
    example: "int32 16777217 shifted by 0 gives 16777216."
    versions: ["2026.5.1"]
    op: BitShift
    case: every_count
    params: {direction: RIGHT}
    dtype: int32

  - reason: BitShift to the left saturates where bits should be shifted out.
    example: "int32 1 shifted by 32 gives -2147483648; the right value is 0."
    versions: ["2026.5.1"]
    op: BitShift
    case: every_count
    params: {direction: LEFT}
    dtype: int32

  - reason: BitShift to the right by a negative count gives 0, where opset 28 fills with the sign.
    example: "int16 -8 shifted by -1 gives 0; the right value is -1."
    versions: ["2026.5.1"]
    op: BitShift
    case: negative_count
    params: {direction: RIGHT}

  - reason: Mod of floats is inexact, as a - trunc(a / b) * b would be in float32.
    example: "float32 1e8 mod 3 gives 0; the right value is 1."
    versions: ["2026.5.1"]
    op: Mod
    params: {fmod: 1}
    direction: forward
    checks:
      - {case: signs, dtype: float32}
      - {case: huge_quotient, dtype: [float16, float32]}
    depends_on_processor: true

  - reason: LSTM clips the gates' inputs but not the cell state, which is the input of the third activation.
    example: "In this case Y[0, 0, 2, 1] is 0.522; the right value is 0.398."
    versions: ["2026.5.1"]
    op: LSTM
    case: clip_of_the_cell_state
    direction: forward

  - reason: LpPool scales a window that ceil_mode leaves partly outside as if it were full.
    example: "[1, 1, 1] with kernel 2, stride 2, ceil_mode=1 and p=1 gives [2, 2]; the right value is [2, 1]."
    versions: ["2026.5.1"]
    op: LpPool
    case: all_attributes
    params: {p: 4}

  - reason: QLinearConv adds the zero point before it rounds, so with an odd one ties go the other way.
    example: "A result of 0.5 with the zero point 11 gives 12; the right value is 11."
    versions: ["2026.5.1"]
    op: QLinearConv
    case: ties_go_to_even
    params: {zero: 11}

  - reason: Once two quantising round trips are optimised, the result is no longer an integer times the scale.
    example: "With the scale 0.071, step -15 gives -1.06500077; the right value is -1.06500006."
    versions: ["2026.5.1"]
    case: two_round_trips
    depends_on_processor: true
