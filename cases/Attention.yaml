op: Attention
dtypes: floats
cases:
  - name: cross_attention
    inputs: {q: [2, 2, 9, 17], k: [2, 2, 33, 17], v: [2, 2, 33, 7]}

  - name: scale
    attrs: {scale: 0.25}
    inputs: &small {q: [2, 2, 5, 8], k: [2, 2, 6, 8], v: [2, 2, 6, 8]}

  - name: grouped_queries
    inputs: {q: [2, 6, 5, 8], k: [2, 2, 7, 8], v: [2, 2, 7, 8]}

  - name: heads_side_by_side
    matrix: {kv: [1, 2]}
    attrs: {q_num_heads: 4, kv_num_heads: $kv}
    inputs: {q: [2, 5, 32], k: [2, 7, 8*$kv], v: [2, 7, 3*$kv]}

  - name: causal
    attrs: {is_causal: 1}
    inputs: {q: [1, 2, 17, 8], k: [1, 2, 17, 8], v: [1, 2, 17, 8]}

  - name: causal_and_not_square
    note: With no cache, the first query sees just the first key.
    dtypes: [float32]
    matrix: [{queries: 3, keys: 7}, {queries: 7, keys: 3}, {queries: 1, keys: 4}]
    attrs: {is_causal: 1}
    inputs: {q: [1, 2, $queries, 4], k: [1, 2, $keys, 4], v: [1, 2, $keys, 4]}
    backward: {wrt: [v]}

  - name: added_mask
    inputs: {<<: *small, attn_mask: [2, 1, 5, 6]}

  - name: mask_broadcasts
    dtypes: [float32]
    matrix: {mask: [[6], [5, 6], [2, 5, 6], [2, 1, 1, 6], [1, 2, 5, 6]]}
    inputs: {<<: *small, attn_mask: $mask}

  - name: boolean_mask
    inputs:
      <<: *small
      attn_mask: {shape: [5, 6], dtype: bool, values: [true, false, true, true]}

  - name: infinite_mask
    dtypes: [float16, float32]
    inputs: {<<: *small, attn_mask: {shape: [5, 6], values: [0, -inf, 0.5, -1]}}

  - name: lowest_number_as_mask
    inputs: {<<: *small, attn_mask: {shape: [5, 6], values: [0, min, 0, 0]}}
    backward: {wrt: [q, k, v]}

  - name: query_with_no_key
    note: Its row of the output is zero, not NaN.
    dtypes: [float16, float32]
    matrix: [{type: bool, shown: true, hidden: false}, {type: $dtype, shown: 0, hidden: -inf}]
    inputs:
      q: [1, 2, 2, 4]
      k: [1, 2, 3, 4]
      v: [1, 2, 3, 4]
      attn_mask: {dtype: $type, values: [[$hidden, $hidden, $hidden], [$shown, $hidden, $shown]]}

  - name: causal_and_mask
    dtypes: [float32]
    attrs: {is_causal: 1}
    inputs: {<<: *small, attn_mask: [5, 6]}

  - name: short_mask
    opset: 24
    dtypes: [float32]
    inputs: {<<: *small, attn_mask: [5, 4]}

  - name: softcap
    note: The cap comes before the mask, so hidden keys stay hidden.
    attrs: {softcap: 1.5, is_causal: 1}
    inputs: *small

  - name: past
    matrix: {is_causal: [0, 1]}
    attrs: {is_causal: $is_causal}
    outputs: [Y, present_key, present_value]
    inputs:
      q: [2, 4, 3, 8]
      k: [2, 2, 3, 8]
      v: [2, 2, 3, 5]
      past_key: [2, 2, 4, 8]
      past_value: [2, 2, 4, 5]

  - name: decoding_one_token
    dtypes: [float32]
    matrix: {past: [0, 33]}
    attrs: {q_num_heads: 2, kv_num_heads: 2, is_causal: 1}
    outputs: [Y, present_key, present_value]
    inputs: {q: [2, 1, 8], k: [2, 1, 8], v: [2, 1, 8], past_key: [2, 2, $past, 4], past_value: [2, 2, $past, 4]}

  - name: padded_cache
    note: The second sample has fewer keys than queries, so when causal its first queries see none.
    opset: 24
    matrix: {is_causal: [0, 1]}
    attrs: {is_causal: $is_causal}
    inputs: {<<: *small, nonpad_kv_seqlen: {values: [6, 3]}}

  - name: window
    opset: 25
    attrs: {left_window_size: 2, right_window_size: 1}
    inputs: *small

  - name: window_with_a_padded_cache
    opset: 25
    dtypes: [float32]
    matrix: [{left: 1, right: null, is_causal: 1}, {left: null, right: 0, is_causal: 0}, {left: 0, right: 2, is_causal: 0}]
    attrs: {left_window_size: $left, right_window_size: $right, is_causal: $is_causal}
    inputs: {<<: *small, nonpad_kv_seqlen: {values: [6, 4]}}

  - name: window_with_a_past
    opset: 25
    dtypes: [float32]
    attrs: {left_window_size: 2, is_causal: 1}
    outputs: [Y, present_key, present_value]
    inputs: {q: [1, 2, 3, 4], k: [1, 2, 3, 4], v: [1, 2, 3, 4], past_key: [1, 2, 4, 4], past_value: [1, 2, 4, 4]}

  - name: scores
    dtypes: [float32]
    matrix: {mode: [0, 1, 2]}
    attrs: {qk_matmul_output_mode: $mode, softcap: 2}
    outputs: [Y, qk_matmul_output]
    inputs: {<<: *small, attn_mask: [5, 6]}

  - name: scores_of_hidden_keys
    dtypes: [float32]
    matrix: {mode: [0, 2]}
    attrs: {qk_matmul_output_mode: $mode, is_causal: 1}
    outputs: [Y, qk_matmul_output]
    inputs: *small
    backward: false

  - name: probabilities
    attrs: {qk_matmul_output_mode: 3, is_causal: 1}
    outputs: [Y, qk_matmul_output]
    inputs: *small

  - name: softmax_precision
    dtypes: [float16, float32]
    matrix: {precision: [1, 10, 11]}
    attrs: {softmax_precision: $precision}
    inputs: *small

  - name: values_of_another_dtype
    dtypes: [float32]
    inputs: {<<: *small, v: {shape: [2, 2, 6, 8], dtype: float16}}

  - name: long_rows
    note: Several blocks of an online softmax, and sums in which a 16-bit accumulator stalls.
    weak: The values have a mean, so that in bfloat16 the rounded output leaves little of the gradient of Q.
    inputs:
      q: [1, 1, 3, 4]
      k: [1, 1, 4099, 4]
      v: {shape: [1, 1, 4099, 4], uniform: [0, 2]}

  - name: long_heads
    dtypes: [float16, bfloat16]
    outputs: [Y, qk_matmul_output]
    inputs:
      q: {shape: [1, 1, 3, 4099], uniform: [0, 0.25]}
      k: {shape: [1, 1, 5, 4099], uniform: [0, 0.25]}
      v: [1, 1, 5, 2]
    backward: false

  - name: nearly_even_weights
    note: Small scores and one-column heads give the tightest bounds that 16 bits allow.
    dtypes: [float16, bfloat16]
    inputs:
      q: {shape: [9, 4, 9, 1], normal: [0, 0.1]}
      k: {shape: [9, 4, 2, 1], values: [1, -1]}
      v: {shape: [9, 4, 2, 1], values: [1.5, -1.5]}
      attn_mask: {shape: [9, 4, 9, 2], normal: [0, 0.1]}
    backward: {upstream: {uniform: [0.1, 2]}}

  - name: many_queries
    inputs: {q: [1, 1, 1031, 4], k: [1, 1, 3, 4], v: [1, 1, 3, 4]}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: large_scores
    note: exp overflows unless each row's maximum is taken off first.
    dtypes: [float32, float64]
    matrix: {sign: [1, -1]}
    inputs:
      q: {shape: [1, 2, 3, 4], normal: [20*$sign, 1]}
      k: {shape: [1, 2, 9, 4], normal: [20, 0.05]}
      v: [1, 2, 9, 4]
    backward: {wrt: [k, v]}

  - name: one_score_far_ahead
    inputs:
      q: {values: [[[[30], [-30], [0.01]]]]}
      k: {values: [[[[-30], [1], [40], [2]]]]}
      v: [1, 1, 4, 5]
    backward: {wrt: [v]}

  - name: peaked
    note: Most rows have one key that outweighs the rest, as in a trained model.
    inputs: {q: {shape: [1, 2, 17, 8], normal: [0, 8]}, k: [1, 2, 9, 8], v: [1, 2, 9, 8]}
    backward: {wrt: [v]}

  - name: scale_brings_it_into_range
    note: The unscaled scores overflow float16.
    dtypes: [float16]
    attrs: {scale: 1e-5}
    inputs: {<<: *small, q: {shape: [2, 2, 5, 8], normal: [0, 200]}, k: {shape: [2, 2, 6, 8], normal: [0, 200]}}

  - name: nan_in_a_query
    note: It reaches that query's row only.
    dtypes: [float16, float32]
    inputs: {q: {values: [[[[1, nan], [0.5, -1]]]]}, k: [1, 1, 5, 2], v: [1, 1, 5, 2]}
    backward: false

  - name: nan_and_infinity_in_values
    dtypes: [float16, float32]
    inputs: {q: [1, 2, 3, 8], k: [1, 2, 2, 8], v: {shape: [1, 2, 2, 8], special: [nan, inf, -inf]}}
    backward: false

  - name: empty
    dtypes: [float32]
    matrix: [{batch: 0, queries: 2}, {batch: 2, queries: 0}]
    inputs: {q: [$batch, 2, $queries, 4], k: [$batch, 2, 3, 4], v: [$batch, 2, 3, 4]}

  - name: strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs:
      q: {shape: [2, 2, 5, 8], layout: $layout}
      k: {shape: [2, 2, 6, 8], layout: $layout}
      v: {shape: [2, 2, 6, 8], layout: $layout}

  - name: shapes_that_do_not_fit
    dtypes: [float32]
    raises: true
    matrix:
      - {k: [1, 3, 5, 4], v: [1, 3, 5, 4]}
      - {k: [1, 4, 5, 6], v: [1, 4, 5, 4]}
    inputs: {q: [1, 4, 2, 4], k: $k, v: $v}

  - name: integer_mask
    note: The schema lists integer masks, and ONNX's reference adds them; the text has only bool and float.
    weak: By one reading of ONNX this input is invalid, so an error passes too.
    dtypes: [float32]
    inputs: {<<: *small, attn_mask: {shape: [5, 6], dtype: int32, randint: [-2, 2]}}

  - name: head_counts_with_four_axes
    weak: By one reading of ONNX this input is invalid, so an error passes too.
    dtypes: [float32]
    attrs: {q_num_heads: 2, kv_num_heads: 2}
    inputs: *small
