format: 1
known:
  - reason: >-
      float32 is rounded to bfloat16 wrongly: upwards only if the last kept bit is odd. A quarter of
      all inexact results are the farther neighbour.
    example: "Cast of 1.005859375 to bfloat16 gives 1; the right value is 1.0078125."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    depends_on_processor: true
    checks:
      - {case: "*", dtype: bfloat16, symptom: imprecise, max_error: 0.032}
      - {op: Cast, case: [between_floats, edge_values_between_floats, integers_to_floats], dtype: [float16, float32,
         int16, uint16], direction: forward, symptom: imprecise, max_error: 0.031}
      - {op: CastLike, case: between_floats, dtype: [float16, float32], direction: forward, symptom: imprecise,
         max_error: 0.031}
      - {op: DequantizeLinear, case: per_tensor, dtype: [int16, int8, uint16, uint8], direction: forward, symptom:
         imprecise, max_error: 0.031}
    witness:
      op: Cast
      attrs: {to: bfloat16}
      dtypes: [float32]
      inputs: {input: {values: [1.005859375]}}
      backward: false
    gives: 1

  - reason: >-
      A ConvTranspose that shares a constant weight with a Conv reads it in the Conv's layout, if it has as many
      inputs as outputs. With a weight of its own it is right.
    example: float32 Conv, on X = [1, 1] of shape [1, 2, 1, 1], W = [1, 2, 3, 4] of shape [2, 2, 1, 1], gives 3 in
      grad(X); the right value is 4.
    kind: fault
    versions: ["2026.5.1"]
    depends_on_processor: true
    case: [conv_activation, conv_pool]
    dtype: float32
    direction: backward
    symptom: wrong
    max_error: 17
    witness: {op: Conv, dtypes: [float32], inputs: {X: {shape: [1, 2, 1, 1], values: [1]}, W: {shape: [2, 2, 1, 1],
       values: [1, 2, 3, 4], const: true}}, backward: {upstream: {values: [1]}}}
    gives: [3.0, 7.0]

  - reason: Expand to a constant shape does nothing where it should turn an axis of 1 into an empty one.
    example: "Shape [1, 3] expanded to the constant [0, 3] stays [1, 3]."
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: BiasAddGrad, case: degenerate_shapes, params: {dy: [[0, 3]]}, direction: backward, symptom: shape}
      - {op: Expand, case: empty, dtype: float32, direction: forward, symptom: shape}
      - {op: Abs+Expand+Neg, case: expand_one_to, direction: forward, symptom: shape}
      - {op: Expand+Neg, case: second_input_that_may_do_nothing, direction: forward, symptom: shape}
      - {op: [Compress, Pad], case: empty, dtype: float32, direction: backward, symptom: shape}
      - {op: [ReduceLogSum, ReduceMean, ReduceSum], case: nothing_to_reduce, dtype: float32, direction: backward,
         symptom: shape}
    witness:
      op: Expand
      dtypes: [float32]
      inputs: {input: {shape: [1, 3], values: [1]}, shape: {values: [0, 3], const: true}}
      backward: false

  - reason: Some empty tensors kill the process with SIGFPE while the model is compiled.
    example: "Compress of [1, 2] with the condition [] crashes; the right value is []."
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: Compress, case: all_or_none, params: {condition: [[]]}, symptom: crash}
      - {op: BiasAddGrad, case: degenerate_shapes, params: {dy: [[2, 0, 3]]}, direction: backward, symptom: crash}
      - {op: Gather, case: empty, dtype: [float32, int64], symptom: crash}
      - {op: Expand, case: empty, dtype: float32, symptom: crash}
      - {op: GlobalAveragePool, case: edges, dtype: float32, direction: backward, symptom: crash}
      - {op: [ReduceLogSum, ReduceMean, ReduceSum], case: empty_result, dtype: float32, direction: backward,
         symptom: crash}
    witness: {op: Compress, dtypes: [float32], inputs: {input: {values: [1, 2]}, condition: [0]}, backward: false}

  - reason: BitShift to the right keeps only 24 bits, as float32 does.
    example: "int32 16777217 shifted by 0 gives 16777216."
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: BitShift, case: every_count, params: {direction: RIGHT}, dtype: int32, symptom: [wrong, imprecise],
         max_error: 0.4, max_share: 0.89}
      - {op: BitShift, case: both_directions, dtype: int32, direction: forward, symptom: imprecise, max_error:
         2.2e-07}
    witness:
      op: BitShift
      attrs: {direction: RIGHT}
      opset: 28
      dtypes: [int32]
      inputs: {X: {values: [16777217]}, Y: {values: [0]}}
    gives: 16777216

  - reason: BitShift to the left saturates where bits should be shifted out.
    example: "int32 1 shifted by 32 gives -2147483648; the right value is 0."
    kind: fault
    versions: ["2026.5.1"]
    op: BitShift
    case: every_count
    params: {direction: LEFT}
    dtype: int32
    symptom: wrong
    max_error: 3.5
    max_share: 0.6
    witness:
      op: BitShift
      attrs: {direction: LEFT}
      opset: 28
      dtypes: [int32]
      inputs: {X: {values: [1]}, Y: {values: [32]}}
    gives: -2147483648

  - reason: BitShift to the right by a negative count gives 0, where opset 28 fills with the sign.
    example: "int16 -8 shifted by -1 gives 0; the right value is -1."
    kind: fault
    versions: ["2026.5.1"]
    op: BitShift
    case: negative_count
    params: {direction: RIGHT}
    symptom: wrong
    max_error: 3300000000
    witness:
      op: BitShift
      attrs: {direction: RIGHT}
      opset: 28
      dtypes: [int16]
      inputs: {X: {values: [-8]}, Y: {values: [-1]}}
    gives: 0

  - reason: Mod of floats is inexact, as a - trunc(a / b) * b would be in float32.
    example: float32 Mod with fmod 1, on A = [100000000, 7], B = [3, 4], gives 0 in C; the right value is 1.
    kind: fault
    versions: ["2026.5.1"]
    depends_on_processor: true
    op: Mod
    params: {fmod: 1}
    direction: forward
    checks:
      - {case: signs, dtype: float32, symptom: imprecise, max_error: 4.3e-6}
      - {case: huge_quotient, dtype: [float16, float32], symptom: [non-finite, wrong, imprecise], max_error: 1.5}
    witness: {op: Mod, attrs: {fmod: 1}, dtypes: [float32], inputs: {A: {values: [100000000, 7]}, B: {values: [3,
       4]}}, backward: false}
    gives: 0.0

  - reason: LpPool scales a window that ceil_mode leaves partly outside as if it were full.
    example: "[1, 1, 1] with kernel 2, stride 2, ceil_mode=1 and p=1 gives [2, 2]; the right value is [2, 1]."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: LpPool, case: all_attributes, params: {p: 4}, symptom: wrong, max_error: 4.4, max_share: 0.55}
      - {op: LpPool, case: ceil_mode, dtype: float32, symptom: wrong, max_error: 1.1, max_share: 0.8}
    witness:
      op: LpPool
      attrs: {kernel_shape: [2], strides: [2], ceil_mode: 1}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 3], values: [3, 4, 5]}}
      backward: false
    gives: 7.071068

  - reason: QLinearConv adds the zero point before it rounds, so with an odd one ties go the other way.
    example: "A result of 0.5 with the zero point 11 gives 12; the right value is 11."
    kind: fault
    versions: ["2026.5.1"]
    op: QLinearConv
    case: ties_go_to_even
    params: {zero: 11}
    symptom: wrong
    max_error: 0.25
    witness:
      op: QLinearConv
      dtypes: [int8]
      inputs:
        x: {shape: [1, 1, 1], values: [1]}
        x_scale: {shape: [], values: [0.5]}
        x_zero_point: {shape: [], values: [0]}
        w: {shape: [1, 1, 1], values: [1]}
        w_scale: {shape: [], values: [1]}
        w_zero_point: {shape: [], values: [0]}
        y_scale: {shape: [], values: [1]}
        y_zero_point: {shape: [], values: [1]}
    gives: 2

  - reason: Once two quantising round trips are optimised, the result is no longer an integer times the scale.
    example: "With the scale 0.071, step -15 gives -1.06500077; the right value is -1.06500006."
    kind: fault
    versions: ["2026.5.1"]
    depends_on_processor: true
    case: two_round_trips
    symptom: imprecise
    max_error: 5.1e-6
    witness:
      op: DequantizeLinear
      dtypes: [int8]
      inputs:
        x: {values: [-1]}
        x_scale: {shape: [], values: [0.01], const: true}
        x_zero_point: {shape: [], values: [17], const: true}

  - reason: A written-out RMS normalisation is fused without the axis that its scale widens.
    example: "x of shape [1, 1] with a scale of shape [2] gives shape [1, 1]; the right shape is [1, 2]."
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {case: rms_norm_with_a_wider_scale, params: {x: [[1, 1]]}, symptom: shape}
      - {op: Pow+ReduceMean+Add+Sqrt+Div+Mul, case: rms_norm_with_a_wider_scale, direction: forward, symptom: shape}
    witness:
      opset: 17
      dtypes: [float32]
      inputs:
        a: {shape: [1, 1], values: [1]}
        b: {shape: [], values: [2], const: true}
        c: {shape: [], values: [1], const: true}
        d: {shape: [2], values: [1], const: true}
      graph:
        - {op: Pow, in: [a, b], out: [t1]}
        - {op: ReduceMean, in: [t1], out: [t2], attrs: {axes: [1]}}
        - {op: Add, in: [t2, c], out: [t3]}
        - {op: Sqrt, in: [t3], out: [t4]}
        - {op: Div, in: [a, t4], out: [t5]}
        - {op: Mul, in: [t5, d], out: [t6]}
      backward: false

  - reason: Greater and GreaterOrEqual are true where an operand is NaN.
    example: "float32 1 > NaN gives true; the right value is false."
    kind: fault
    versions: ["2026.5.1"]
    depends_on_processor: true
    symptom: wrong
    checks:
      - {op: Greater+Where, case: selection_like_a_maximum, direction: backward, max_error: 5, max_share: 0.73}
      - {op: [Greater, GreaterOrEqual], case: [edge_values, non_finite], max_error: 1.5, max_share: 0.31}
    witness: {op: Greater, dtypes: [float32], inputs: {A: {values: [1]}, B: {values: [.nan]}}}

  - reason: LRN cuts its bias to an integer.
    example: "size 1 and bias 1.5 on 1 give 0.9999; the right value is 0.7378."
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: LRN, case: windows, symptom: [wrong, imprecise], max_error: 0.38}
      - {op: LRN, case: windows, direction: forward, symptom: wrong, max_error: 1.7}
    witness:
      op: LRN
      attrs: {size: 1, bias: 1.5}
      dtypes: [float32]
      inputs: {X: {shape: [1, 1, 1, 1], values: [1]}}
      backward: false
    gives: 0.999925

  - reason: CumSum keeps its running sum in bfloat16.
    example: "CumSum of 300 bfloat16 ones ends in 256; the right value is 300."
    kind: undecided
    versions: ["2026.5.1"]
    depends_on_processor: true
    op: CumSum
    case: long
    dtype: bfloat16
    symptom: wrong
    max_error: 1.4
    witness:
      op: CumSum
      dtypes: [bfloat16]
      inputs: {x: {shape: [300], values: [1]}, axis: {shape: [], values: [0]}}
      backward: false
    gives: 256

  - reason: With bfloat16 scales, QLinearMatMul comes out a level off near ties, as if their product kept only that precision.
    example: "-315 with the scales 0.04, 0.012 and 0.3 gives level 0; the right level is -1."
    kind: undecided
    versions: ["2026.5.1"]
    depends_on_processor: true
    op: QLinearMatMul
    case: per_tensor
    params: {real: bfloat16}
    symptom: [wrong, imprecise]
    max_error: 0.1
    max_share: 0.14
    witness:
      op: QLinearMatMul
      dtypes: [int8]
      inputs:
        a: {shape: [1, 1], values: [1]}
        a_scale: {shape: [], values: [0.04]}
        a_zero_point: {shape: [], values: [10]}
        b: {shape: [1, 1], values: [34]}
        b_scale: {shape: [], values: [0.01]}
        b_zero_point: {shape: [], dtype: uint8, values: [1]}
        y_scale: {shape: [], dtype: bfloat16, values: [0.3]}
        y_zero_point: {shape: [], values: [1]}

  - reason: On a processor with bfloat16 instructions, subnormal bfloat16 values are flushed to zero.
    example: "Abs of bfloat16 1e-39 gives 0; the right value is 1e-39."
    kind: undecided
    versions: ["2026.5.1"]
    depends_on_processor: true
    case: [subnormal, infinite_limits, edge_values, extreme_magnitudes]
    dtype: bfloat16
    symptom: [wrong, imprecise]
    max_error: 1.0e-30
    witness: {op: Abs, dtypes: [bfloat16], inputs: {X: {values: [1e-39]}}, backward: false}
    gives: 0
