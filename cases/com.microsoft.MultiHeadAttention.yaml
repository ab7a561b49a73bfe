op: com.microsoft.MultiHeadAttention
dtypes: floats
cases:
  - name: ordinary
    matrix: {biased: [false, true]}
    attrs: {num_heads: 2}
    inputs: {query: [2, 5, 16], key: [2, 7, 16], value: [2, 7, 12], bias: {shape: [44], when: $biased}}

  - name: masked
    matrix: {mask: [[4, 2], [[1, 1, 1, 1], [0, 1, 0, 1]]]}
    attrs: {num_heads: 2, scale: 0.3}
    inputs:
      query: [2, 3, 16]
      key: [2, 4, 16]
      value: [2, 4, 16]
      key_padding_mask: {values: $mask}
      attention_bias: [2, 1, 3, 4]

  - name: past
    attrs: {num_heads: 2, unidirectional: 1}
    inputs: {query: [2, 3, 16], key: [2, 3, 16], value: [2, 3, 16], past_key: [2, 2, 4, 8], past_value: [2, 2, 4, 8]}
    outputs: [output, present_key, present_value]

  - name: causal_with_other_keys_than_queries
    dtypes: [float32]
    matrix: {queries: [1, 2, 7]}
    attrs: {num_heads: 2, unidirectional: 1}
    inputs: [[2, $queries, 16], [2, 5, 16], [2, 5, 16]]

  - name: keys_with_their_heads_apart
    dtypes: [float32]
    attrs: {num_heads: 2}
    inputs: [[2, 1, 16], [2, 2, 7, 8], [2, 2, 7, 8]]

  - name: large_scores_and_a_mild_mask
    dtypes: [float32]
    attrs: {num_heads: 2, mask_filter_value: -1.0}
    inputs:
      query: {shape: [2, 3, 8], normal: [8, 0.05]}
      key: {shape: [2, 4, 8], normal: [8, 0.05]}
      value: [2, 4, 8]
      key_padding_mask: {values: [[1, 1, 0, 1], [0, 1, 0, 1]]}
