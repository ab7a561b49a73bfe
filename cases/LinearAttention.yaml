op: LinearAttention
dtypes: floats
cases:
  - name: rules
    matrix:
      - {rule: linear, decay: null, beta: null}
      - {rule: gated, decay: [2, 5, 16], beta: null}
      - {rule: delta, decay: null, beta: [2, 5, 1]}
      - {rule: gated_delta, decay: [2, 5, 2], beta: [2, 5, 2]}
    attrs: {q_num_heads: 2, kv_num_heads: 2, update_rule: $rule}
    inputs: {query: [2, 5, 16], key: [2, 5, 16], value: [2, 5, 12], decay: $decay, beta: $beta}

  - name: one_token_of_grouped_queries
    attrs: {q_num_heads: 4, kv_num_heads: 2, scale: 0.7}
    inputs:
      query: [2, 1, 132]
      key: {shape: [2, 1, 66], normal: [0, 0.15]}
      value: [2, 1, 34]
      past_state: [2, 2, 33, 17]
      decay: [2, 1, 2]
      beta: [2, 1, 2]

  - name: float32_state
    dtypes: [float16, bfloat16]
    attrs: {q_num_heads: 1, kv_num_heads: 1, update_rule: gated}
    inputs: {query: [1, 3, 8], key: [1, 3, 8], value: [1, 3, 8], past_state: {shape: [1, 1, 8, 8], dtype: float32}, decay: [1, 3, 1]}

  - name: past_a_chunk
    dtypes: [bfloat16, float32]
    attrs: {q_num_heads: 1, kv_num_heads: 1, chunk_size: 16}
    inputs:
      query: [1, 19, 8]
      key: [1, 19, 8]
      value: [1, 19, 4]
      decay: {shape: [1, 19, 1], uniform: [-0.1, 0]}
      beta: [1, 19, 1]

  - name: more_value_heads
    opset: 29
    attrs: {q_num_heads: 2, kv_num_heads: 2, v_num_heads: 4}
    inputs: {query: [1, 3, 8], key: [1, 3, 8], value: [1, 3, 12], decay: [1, 3, 4], beta: [1, 3, 4]}
    outputs: [output, present_state, states]

  - name: no_tokens
    dtypes: [float32]
    attrs: {q_num_heads: 1, kv_num_heads: 1, update_rule: linear}
    inputs: {query: [1, 0, 4], key: [1, 0, 4], value: [1, 0, 3], past_state: [1, 1, 4, 3]}

  - name: decay_is_missing
    dtypes: [float32]
    attrs: {q_num_heads: 1, kv_num_heads: 1, update_rule: gated}
    inputs: {query: [1, 2, 4], key: [1, 2, 4], value: [1, 2, 3]}
    raises: true
