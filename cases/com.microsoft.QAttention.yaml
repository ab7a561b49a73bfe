op: com.microsoft.QAttention
dtypes: [uint8, int8]
cases:
  - name: ordinary
    matrix: [{columns: [], unidirectional: 0}, {columns: [48], unidirectional: 1}]
    attrs: {num_heads: 2, unidirectional: $unidirectional}
    inputs:
      input: {shape: [2, 5, 12], randint: [0, 128]}
      weight: {shape: [12, 48], dtype: int8, randint: [-64, 64], const: true}
      bias: [48]
      input_scale: {shape: [], values: [0.02]}
      weight_scale: {shape: $columns, uniform: [0.005, 0.01]}
      mask_index: {values: [5, 3]}
      input_zero_point: {shape: [], values: [64]}
      weight_zero_point: {shape: $columns, randint: [-9, 9]}

  - name: large_scores_and_a_mild_mask
    attrs: {num_heads: 1, scale: 0.9, mask_filter_value: -1.0}
    inputs:
      input: {shape: [2, 5, 4], randint: [0, 128]}
      weight: {shape: [4, 6], dtype: int8, randint: [-9, 9], const: true}
      bias: {values: [9, 9, 9, 9, 0, 0]}
      input_scale: {shape: [], values: [0.02]}
      weight_scale: {shape: [], values: [0.005]}
      mask_index: {values: [[1, 1, 0, 0, 1], [0, 1, 0, 1, 0]]}
