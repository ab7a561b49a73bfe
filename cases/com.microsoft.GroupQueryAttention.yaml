op: com.microsoft.GroupQueryAttention
dtypes: floats
cases:
  - name: prompt
    attrs: {num_heads: 4, kv_num_heads: 2}
    inputs:
      query: [2, 5, 32]
      key: [2, 5, 16]
      value: [2, 5, 16]
      seqlens_k: {values: [2, 4]}
      total_sequence_length: {shape: [], values: [5]}

  - name: bidirectional
    dtypes: [float32]
    attrs: {num_heads: 2, kv_num_heads: 1, causal: 0}
    inputs: {query: [2, 5, 32], seqlens_k: {values: [2, 4]}, total_sequence_length: {shape: [], values: [5]}}

  - name: packed_with_a_window_and_a_cap
    attrs: {num_heads: 4, kv_num_heads: 2, local_window_size: 3, softcap: 2.0, scale: 0.5}
    inputs: {query: [1, 7, 64], seqlens_k: {values: [6]}, total_sequence_length: {shape: [], values: [7]}}

  - name: next_token
    matrix: [{rotary: 0, interleaved: 0}, {rotary: 1, interleaved: 0}, {rotary: 1, interleaved: 1}]
    attrs: {num_heads: 4, kv_num_heads: 2, do_rotary: $rotary, rotary_interleaved: $interleaved}
    inputs:
      query: [2, 1, 64]
      key: [2, 1, 32]
      value: [2, 1, 32]
      past_key: [2, 2, 6, 16]
      past_value: [2, 2, 6, 16]
      seqlens_k: {values: [3, 6]}
      total_sequence_length: {shape: [], values: [7]}
      cos_cache: {shape: [9, 8], when: $rotary}
      sin_cache: {shape: [9, 8], when: $rotary}

  - name: large_scores
    dtypes: [float32]
    attrs: {num_heads: 2, kv_num_heads: 1}
    inputs:
      query: {shape: [1, 5, 16], normal: [8, 0.05]}
      key: {shape: [1, 5, 8], normal: [8, 0.05]}
      value: [1, 5, 8]
      seqlens_k: {values: [4]}
      total_sequence_length: {shape: [], values: [5]}
