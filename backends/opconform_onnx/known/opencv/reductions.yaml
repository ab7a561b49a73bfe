format: 1
known:
  - reason: With noop_with_empty_axes, the reductions return their input and skip their own step, such as the square
      or the logarithm.
    example: float32 ReduceL2 with noop_with_empty_axes 1, on data = [-1], gives -1 in reduced; the right value is 1.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: ReduceL2, case: [empty_axes, no_axes], dtype: [float16, float32, float64], symptom: wrong, max_error:
         3.0, max_share: 0.91}
      - {op: ReduceSumSquare, case: [empty_axes, integers_without_axes, no_axes], direction: forward, symptom:
         wrong, max_error: 3.6}
      - {op: Transpose+ReduceSumSquare+Transpose, case: no_axes_after_transpose, direction: forward, symptom: wrong,
         max_error: 4.3}
      - {op: [ReduceL1, ReduceLogSum], case: [empty_axes, no_axes], dtype: [float16, float32, float64], direction:
         forward, symptom: wrong, max_error: 4.3}
    witness:
      op: ReduceL2
      attrs: {noop_with_empty_axes: 1}
      dtypes: [float32]
      inputs:
        data: {values: [-1.0]}
      backward: false
    gives: -1.0

  - reason: Some operators on 64-bit and unsigned integers compute in floating point, which loses the last digits of
      large numbers.
    example: int64 ReduceSum, on data = [9007199254740993], gives 9007199254740992 in reduced; the right value is
      9007199254740993.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: [ReduceL1, ReduceMean, ReduceProd, ReduceSumSquare], case: past_2_to_the_53, dtype: int64, direction:
         forward, symptom: imprecise, max_error: 8.9e-16}
      - {op: Pow, case: integers_past_2_to_the_53, dtype: int64, direction: forward, symptom: imprecise, max_error:
         0.0}
      - {op: Clip, case: [integer_limits, integers_across_the_range], dtype: [int64, uint64], direction: forward,
         symptom: imprecise, max_error: 0.0}
      - {op: Cast, case: integers_to_floats, dtype: uint32, direction: forward, symptom: imprecise, max_error:
         4.2e-07}
      - {op: ReduceSum, case: [past_2_to_the_53, reducesum_int64], dtype: int64, direction: forward, symptom:
         imprecise, max_error: 4.5e-16}
      - {op: Mod, case: large_integers, dtype: [int64, uint64], direction: forward, symptom: imprecise, max_error:
         6.2e-15}
    witness:
      op: ReduceSum
      dtypes: [int64]
      inputs:
        data: {values: [9007199254740993]}
    gives: 9007000000000000.0

  - reason: CumSum, CumProd, Gemm, Hardmax, ScatterND and Det crash on empty tensors.
    example: float32 CumProd, on x of shape [1, 0], axis = 1, kills the process.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: [CumProd, CumSum], case: lengths, dtype: float32, symptom: crash}
      - {op: Gemm, case: empty, dtype: float32, direction: backward, symptom: crash}
      - {op: Hardmax, case: empty, dtype: float32, symptom: crash}
      - {op: ScatterND, case: whole_tensor, dtype: float32, symptom: crash}
      - {op: Det, case: empty, dtype: float32, direction: forward, symptom: crash}
    witness:
      op: CumProd
      dtypes: [float32]
      inputs:
        x: {shape: [1, 0], values: []}
        axis: {shape: [], values: [1]}
      backward: false

  - reason: ScatterElements refuses a negative axis, which the gradient graphs of TopK and GatherElements have too.
    example: float32 ScatterElements with axis -1, on data = [1], indices = [0], updates = [1], raises an error.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: GatherElements, case: axes, dtype: [float16, float32, float64], direction: backward, symptom: rejected}
      - {op: ScatterElements, case: updates_smaller_than_data, dtype: float32, symptom: rejected}
      - {op: TopK, dtype: [float16, float32, float64], direction: backward, symptom: rejected}
    witness:
      op: ScatterElements
      attrs: {axis: -1}
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        indices: {dtype: int32, values: [0]}
        updates: {values: [1.0]}
      backward: false

  - reason: Reductions, broadcasts and many other operators take an empty tensor for an absent one, and refuse or
      misshape it.
    example: The gradient of float32 Expand, on input = [1], shape = [0], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: LinearAttention, case: no_tokens, dtype: float32, symptom: rejected}
      - {op: [Add, Div, Max, Mean, Min, Mod, Mul, PRelu, Pow, Sub, Sum, Where], case: broadcasts, dtype: float32,
         direction: backward, symptom: rejected}
      - {op: BiasAddGrad, case: degenerate_shapes, dtype: float32, symptom: rejected}
      - {op: [Expand, Gemm, MatMul, RotaryEmbedding], case: empty, dtype: float32, direction: backward, symptom:
         rejected}
      - {op: [ReduceL1, ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceProd, ReduceSum, ReduceSumSquare], case:
         [empty_result, nothing_to_reduce], dtype: float32, symptom: rejected}
      - {op: [ReduceMax, ReduceMin], case: [empty_result, no_integers_to_reduce, nothing_to_reduce], dtype: [bool,
         float32, int32, uint8], symptom: rejected}
      - {op: Expand+Neg, case: second_input_that_may_do_nothing, direction: backward, symptom: rejected}
      - {op: ReduceMean, case: empty_result, dtype: float32, symptom: rejected}
      - {op: BiasAdd, case: degenerate_shapes, dtype: float32, direction: backward, symptom: rejected}
      - {op: [FusedLinearParamGradAdd, NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss], case: empty_batch,
         dtype: float32, symptom: rejected}
      - {op: GlobalMaxPool, case: edges, dtype: float32, direction: backward, symptom: rejected}
      - {op: [BatchNormalization, GridSample, InstanceNormalization, LayerNormalization, RMSNormalization], case:
         empty_batch, dtype: float32, direction: backward, symptom: rejected}
      - {op: GroupNormalization, case: [empty_batch, groups_of_no_elements], dtype: float32, direction: backward,
         symptom: rejected}
      - {op: Abs+Add+Neg, case: neutral_constant_broadcasts, dtype: float32, direction: backward, symptom: rejected}
      - {op: Clip, case: shapes, dtype: float32, direction: backward, symptom: rejected}
      - {op: DequantizeLinear, case: degenerate, dtype: [int8, uint8], direction: backward, symptom: rejected}
      - {op: [Attention, LogSoftmax, LpNormalization, Softmax], case: empty, dtype: float32, symptom: rejected}
      - {op: OneHot, case: degenerate, dtype: float32, symptom: rejected}
      - {op: CenterCropPad, case: empty, dtype: [float32, int64], symptom: rejected}
      - {op: [ArgMax, ArgMin], case: empty_result, dtype: float32, direction: forward, symptom: rejected}
      - {op: Squeeze, case: degenerate, dtype: float32, direction: backward, symptom: rejected}
      - {op: Split, case: empty_parts, dtype: [float32, int64], direction: forward, symptom: shape}
      - {op: Unsqueeze, case: degenerate, dtype: float32, direction: backward, symptom: shape}
      - {op: Cast, case: shapes, dtype: float32, direction: forward, symptom: dtype}
      - {op: MatMul, case: rows_of_a_product, direction: forward, symptom: rejected}
    witness:
      op: Expand
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
        shape: {values: [0]}
      backward:
        upstream: {values: [1.0]}
