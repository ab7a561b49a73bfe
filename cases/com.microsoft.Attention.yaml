op: com.microsoft.Attention
dtypes: floats
cases:
  - name: ordinary
    matrix: {unidirectional: [0, 1]}
    attrs: {num_heads: 2, unidirectional: $unidirectional}
    inputs: {input: [2, 5, 12], weights: {shape: [12, 48], normal: [0, 0.3], const: true}, bias: [48]}

  - name: masks
    dtypes: [float32]
    matrix:
      mask:
        - [5, 2]
        - [5, 4, 1, 2]
        - [[1, 1, 1, 1, 1], [0, 1, 0, 1, 0]]
    attrs: {num_heads: 2}
    inputs: {input: [2, 5, 12], weights: {shape: [12, 48], normal: [0, 0.3]}, bias: [48], mask_index: {values: $mask}}

  - name: wider_values_and_a_bias_on_scores
    attrs: {num_heads: 2, qkv_hidden_sizes: [8, 8, 12], scale: 0.3}
    inputs: {input: [2, 5, 12], weights: {shape: [12, 28], normal: [0, 0.3]}, bias: [28], attention_bias: [1, 2, 5, 5]}

  - name: past
    dtypes: [float32]
    attrs: {num_heads: 2, unidirectional: 1}
    inputs: {input: [2, 3, 12], weights: {shape: [12, 48], normal: [0, 0.3]}, bias: [48], past: [2, 2, 2, 4, 8]}
    outputs: [output, present]

  - name: large_scores_and_a_mild_mask
    dtypes: [float32]
    note: The keys' bias raises every score past where exp overflows.
    attrs: {num_heads: 1, mask_filter_value: -1.0}
    inputs:
      input: [2, 5, 4]
      weights: {shape: [4, 6], normal: [0, 0.05]}
      bias: {values: [9, 9, 9, 9, 0, 0]}
      mask_index: {values: [[1, 1, 0, 0, 1], [0, 1, 0, 1, 0]]}
