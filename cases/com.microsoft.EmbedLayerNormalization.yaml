op: com.microsoft.EmbedLayerNormalization
dtypes: floats
cases:
  - name: ordinary
    matrix: {segments: [false, true]}
    inputs:
      input_ids: {shape: [2, 5], randint: [0, 11]}
      segment_ids: {shape: [2, 5], randint: [0, 2], when: $segments}
      word_embedding: [11, 17]
      position_embedding: [7, 17]
      segment_embedding: {shape: [2, 17], when: $segments}
      gamma: [17]
      beta: [17]
      mask: {values: [[1, 1, 1, 1, 1], [1, 1, 0, 0, 0]]}
    outputs: [output, mask_index, embedding_sum]

  - name: given_positions
    matrix: {rows: [1, 2]}
    attrs: {epsilon: 0.25}
    inputs:
      input_ids: {shape: [2, 5], randint: [0, 11]}
      word_embedding: [11, 17]
      position_embedding: [7, 17]
      gamma: [17]
      beta: [17]
      position_ids: {shape: [$rows, 5], randint: [0, 7]}
    outputs: [output, mask_index]
