format: 1
known:
  - reason: LpPool raises its inputs to the power p without scaling, which overflows or underflows.
    example: float32 LpPool with kernel_shape [1, 1], on X = [-2e-25] of shape [1, 1, 1, 1], gives 0 in Y; the right
      value is 2e-25.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: LpPool, case: extreme_magnitudes, dtype: float32, direction: forward, symptom: wrong, max_error: 1.5}
      - {op: LpPool, case: extreme_magnitudes, dtype: float32, direction: forward, symptom: non-finite}
    witness:
      op: LpPool
      attrs: {kernel_shape: [1, 1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [-2e-25]}
      backward: false
    gives: 0.0

  - reason: MaxPool, GlobalMaxPool and Conv give the largest finite number in place of an infinity.
    example: float64 MaxPool with kernel_shape [1, 1], on X = [-infinity] of shape [1, 1, 1, 1], gives -1.798e+308 in
      Y; the right value is -infinity.
    kind: fault
    depends_on_processor: true
    versions: ["5.1.0"]
    checks:
      - {op: MaxPool, case: negative_infinity, dtype: [float32, float64], direction: forward, symptom: [non-finite,
         wrong], max_error: 0.94}
      - {op: GlobalMaxPool, case: negative_infinity, dtype: float32, direction: forward, symptom: non-finite}
      - {op: Conv, case: not_finite, dtype: [float16, float32], direction: forward, symptom: non-finite, max_share:
         0.75}
    witness:
      op: MaxPool
      attrs: {kernel_shape: [1, 1]}
      dtypes: [float64]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [-.inf]}
      backward: false
    gives: -1.7976931348623157e+308

  - reason: ScatterElements refuses more indices along its axis than the data has, which the gradient graphs of
      gathers, pools and Resize need.
    example: float32 ScatterElements with reduction max, on data = [1, 1], indices = [1, 1, 1], updates = [1, 1, 1],
      raises an error.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: [AveragePool, GridSample, LpPool], dtype: [float16, float32], direction: backward, symptom: rejected}
      - {op: DequantizeLinear, case: [blocked, blocked_integers], direction: backward, symptom: rejected}
      - {op: Gather, case: [axes, columns, one_row_many_times, rows], dtype: [float16, float32, float64], direction:
         backward, symptom: rejected}
      - {op: GatherElements, case: [edge_values, one_element_many_times, plain], dtype: [float16, float32, float64],
         direction: backward, symptom: rejected}
      - {op: [MaxPool, RoiAlign], dtype: [float16, float32, float64], direction: backward, symptom: rejected}
      - {op: Pad, case: [before_axes, cropped_at_one_end, edge_values, every_axis, modes, outer_axis_only,
         wider_than_the_data], dtype: [float16, float32, float64], direction: backward, symptom: rejected}
      - {op: Resize, case: [antialias, antialias_with_edges_repeated, cubic_attributes, doubled, fractional_sizes,
         half_pixel_unless_one, large_mean, long_sums, not_finite, opset_13, ranks, to_one_pixel, transformations],
         dtype: [float16, float32, float64], direction: backward, symptom: rejected}
      - {op: RotaryEmbedding, case: [heads_side_by_side, more_tokens_than_positions], direction: backward, symptom:
         rejected}
      - {op: ScatterElements, case: [long_sum, reductions, ties, zero_factors], dtype: [float16, float32, float64,
         int32, int64], symptom: rejected}
      - {op: Pad+Conv, case: [pad_before_conv, pad_conv], direction: backward, symptom: rejected}
      - {op: Conv+Resize, case: conv_resize, direction: backward, symptom: rejected}
      - {op: Gather+Gather, case: gather_of_a_gather, direction: backward, symptom: rejected}
      - {op: Gather+ReduceSum, case: embedding_bag, direction: backward, symptom: rejected}
      - {op: Pad+MaxPool, case: pad_max_pool, direction: backward, symptom: rejected}
      - {op: Pad+AveragePool, case: [pad_average_pool, pad_wider_than_pool], direction: backward, symptom: rejected}
      - {op: [Conv+AveragePool, Conv+MaxPool], case: conv_pool, direction: backward, symptom: rejected}
    witness:
      op: ScatterElements
      attrs: {reduction: max}
      dtypes: [float32]
      inputs:
        data: {shape: [2], values: [1.0]}
        indices: {values: [1, 1, 1]}
        updates: {shape: [3], values: [1.0]}
      backward: false

  - reason: GlobalAveragePool, GlobalMaxPool, GridSample, GroupNormalization, LRN, QLinearMatMul and MaxPool with
      indices take only the usual ranks.
    example: float32 GlobalAveragePool, on X = [1] of shape [1, 1, 1, 1, 1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: [GlobalAveragePool, GlobalMaxPool], case: edges, dtype: float32, symptom: rejected}
      - {op: [GridSample, GroupNormalization], case: ranks, dtype: float32, symptom: rejected}
      - {op: LRN, case: other_ranks, dtype: float32, symptom: rejected}
      - {op: QLinearMatMul, case: batches, direction: forward, symptom: rejected}
      - {op: MaxPool, case: indices_by_rank, dtype: float32, symptom: rejected}
    witness:
      op: GlobalAveragePool
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1, 1, 1], values: [1.0]}
      backward: false

  - reason: MaxUnpool is refused with a batch, with pads or output_shape, and in other ranks than 4.
    example: float32 MaxUnpool with kernel_shape [2], on X = [1] of shape [1, 1, 1], I = [1] of shape [1, 1, 1],
      raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: MaxUnpool, symptom: rejected}
      - {op: MaxPool+MaxUnpool, case: pool_and_unpool, symptom: rejected}
    witness:
      op: MaxUnpool
      attrs: {kernel_shape: [2]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        I: {shape: [1, 1, 1], values: [1]}
      backward: false
