op: com.microsoft.RotaryEmbedding
dtypes: floats
cases:
  - name: ordinary
    matrix: {interleaved: [0, 1]}
    attrs: {interleaved: $interleaved}
    inputs: [[2, 5, 16], {shape: [2, 5], randint: [0, 9]}, [9, 4], [9, 4]]

  - name: from_an_offset_on_part_of_a_head
    attrs: {num_heads: 2, rotary_embedding_dim: 4}
    inputs: [[2, 2, 5, 8], {values: [3]}, [9, 2], [9, 2]]

  - name: part_of_each_of_several_heads
    attrs: {num_heads: 2, rotary_embedding_dim: 4}
    inputs: [[2, 5, 16], {shape: [2, 5], randint: [0, 9]}, [9, 2], [9, 2]]
