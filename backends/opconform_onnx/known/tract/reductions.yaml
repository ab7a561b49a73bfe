format: 1
known:
  - reason: In float16, sums and products are kept in float16, where they lose digits, overflow and underflow.
    example: float16 CumSum, on x of shape [134], axis = 0, gives 13.53 in y; the right value is 13.4.
    kind: undecided
    versions: ["0.23.9"]
    checks:
      - {op: RNNCell, dtype: float16, direction: backward, symptom: imprecise, max_error: 0.02}
      - {op: CumSum, case: [along_axes, equal_terms, exclusive_and_reverse, long, not_finite], dtype: float16,
         symptom: [wrong, imprecise], max_error: 0.57}
      - {op: Conv, dtype: float16, direction: backward, symptom: [wrong, imprecise], max_error: 0.25}
      - {op: ConvTranspose, case: [all_attributes, auto_pad, long_sums, many_filters, ranks], dtype: float16,
         symptom: [wrong, imprecise], max_error: 0.25}
      - {op: [Add, BiasAdd, Clip, Div, Expand, Min, Mod, Mul, Pow, RotaryEmbedding, Sub, Tile], case: [axes,
         broadcast_both_ways, channels_first, edge_values, five_inputs, long_batch, long_broadcast, many_copies,
         many_heads, ordinary, past_a_vector_width, plain], dtype: float16, direction: backward, symptom: [wrong,
         imprecise], max_error: 0.24}
      - {op: [BiasAddGrad, ReduceSum], dtype: float16, direction: forward, symptom: [wrong, imprecise], max_error:
         0.1}
      - {op: FusedLinearParamGradAdd, case: [long_sums_of_one_sign, real_values], dtype: float16, direction:
         forward, symptom: [wrong, imprecise], max_error: 0.1, max_share: 0.55}
      - {op: [Max, Sum, Where], dtype: float16, direction: backward, symptom: [wrong, imprecise], max_error: 0.04}
      - {case: embedding_bag, file: patterns/indexing.yaml, dtype: float16, direction: forward, symptom: imprecise,
         max_error: 0.0054}
      - {case: product_is_an_output_too, file: patterns/linear.yaml, dtype: float16, direction: backward, symptom:
         imprecise, max_error: 0.0021}
      - {op: ReduceLogSumExp, case: [extreme_at_the_end, long, no_axes, offset, offset_in_16_bits], dtype: [float16,
         float32, float64], symptom: [wrong, imprecise], max_error: 1.5}
      - {op: ReduceL2, case: [long, squares_below_float16, squares_past_float16], dtype: float16, symptom: wrong,
         max_error: 1.5}
      - {op: ReduceL1, case: [along_axes, infinities, long, no_axes, several_axes], dtype: float16, direction:
         forward, symptom: [wrong, imprecise], max_error: 0.25}
      - {op: ReduceProd, case: [along_axes, long], dtype: float16, direction: forward, symptom: [wrong, imprecise],
         max_error: 0.25}
      - {op: Conv, case: [all_attributes, auto_pad, long_sums, many_filters, not_finite, ranks], dtype: float16,
         symptom: [wrong, imprecise], max_error: 0.25}
      - {op: [ReduceLogSum, ReduceMean], dtype: float16, direction: forward, symptom: [wrong, imprecise], max_error:
         0.25}
      - {op: ReduceSumSquare, case: long, dtype: float16, direction: forward, symptom: wrong, max_error: 0.25}
      - {op: AveragePool, case: long_sums, dtype: float16, direction: forward, symptom: non-finite}
      - {op: GlobalAveragePool, case: long_rows, dtype: float16, direction: forward, symptom: non-finite}
      - {op: ReduceL2, case: squares_past_float16, dtype: float16, direction: forward, symptom: non-finite}
      - {op: ReduceLogSum, case: sum_past_float16, dtype: float16, direction: forward, symptom: non-finite}
      - {op: ReduceMean, case: sum_past_float16, dtype: float16, direction: forward, symptom: non-finite}
      - {op: ReduceProd, case: partial_products_past_float16, dtype: float16, direction: forward, symptom:
         [non-finite, wrong], max_error: 0.1}
      - {op: GlobalAveragePool, case: ranks, dtype: float16, direction: forward, symptom: imprecise, max_error:
         0.0048}
      - {op: LpNormalization, case: [long, norm_past_float16], dtype: float16, direction: forward, symptom: [wrong,
         imprecise], max_error: 1.5}
      - {op: LRN, case: after_a_large_channel, dtype: float16, direction: forward, symptom: wrong, max_error: 0.15,
         max_share: 0.43}
      - {op: Mean, case: long_broadcast, dtype: float16, direction: backward, symptom: [wrong, imprecise],
         max_error: 0.1, max_share: 0.55}
      - {op: Clip, case: [min_above_max, only_max], dtype: float16, direction: backward, symptom: imprecise,
         max_error: 0.0024}
      - {op: InstanceNormalization, case: ranks, dtype: float16, direction: forward, symptom: imprecise, max_error:
         0.0054}
      - {op: LogSoftmax, case: each_axis, dtype: float16, direction: backward, symptom: imprecise, max_error:
         0.0047}
    witness:
      op: CumSum
      dtypes: [float16]
      inputs:
        x: {shape: [134], values: [0.1]}
        axis: {shape: [], values: [0]}
      backward: false
    gives: [13.53, 13.43, 13.33, 13.23, 13.12, 13.02, 12.92, 12.82]

  - reason: Reductions of integers do not keep the width of their type, so large sums wrap around or lose digits.
    example: int64 ReduceSum, on data = [2147483648], gives -2147483648 in reduced; the right value is 2147483648.
    kind: fault
    versions: ["0.23.9"]
    checks:
      - {op: ReduceSum, case: [integer_limits, past_2_to_the_53, reducesum_int64], dtype: int64,
         direction: forward, symptom: wrong, max_error: 1.5}
      - {op: ReduceL1, case: past_2_to_the_53, dtype: int64, direction: forward, symptom: wrong, max_error: 1.5}
      - {op: ReduceMean, case: past_2_to_the_53, dtype: int64, direction: forward, symptom: wrong,
         max_error: 1.5}
      - {op: ReduceSumSquare, case: past_2_to_the_24, dtype: int32, direction: forward, symptom: imprecise,
         max_error: 6.6e-08}
    witness:
      op: ReduceSum
      dtypes: [int64]
      inputs:
        data: {values: [2147483648]}
    gives: -2147500000.0

  - reason: ReduceLogSumExp does not take the maximum off first, so it overflows and underflows.
    example: float32 ReduceLogSumExp, on data = [-1000], gives -inf in reduced; the right value is -1000.
    kind: fault
    ordinary: true
    versions: ["0.23.9"]
    op: ReduceLogSumExp
    case: [extreme_at_the_end, needs_a_shift, offset, offset_in_16_bits, very_low_reductions]
    dtype: [float16, float32, float64]
    symptom: non-finite
    witness:
      op: ReduceLogSumExp
      dtypes: [float32]
      inputs:
        data: {values: [-1000.0]}
      backward: false
    gives: -.inf
