op: GroupedMatMul
dtypes: floats
cases:
  - name: experts
    matrix: {turned: [0, 1], bias: [false, true]}
    attrs: {transB: $turned}
    inputs:
      input: [9, 33]
      weights: [4, 33-16*$turned, 17+16*$turned]
      group_indices: {shape: [9, 2], randint: [0, 4]}
      bias: {shape: [4, 17], when: $bias}

  - name: one_expert_gets_all
    note: The others have no rows, and a gradient of zero.
    inputs: {input: [259, 5], weights: [3, 5, 4], group_indices: {shape: [259, 1], values: [1], dtype: int32}}

  - name: long_sums_of_one_sign
    inputs:
      input: {shape: [2, 2051], uniform: [0.5, 1]}
      weights: {shape: [2, 2051, 3], uniform: [0.5, 1]}
      group_indices: {values: [[1, 1], [0, 1]]}

  - name: no_tokens
    dtypes: [float32]
    inputs: {input: [0, 5], weights: [3, 5, 4], group_indices: [0, 2]}
