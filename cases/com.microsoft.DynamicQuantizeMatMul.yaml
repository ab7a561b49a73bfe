op: com.microsoft.DynamicQuantizeMatMul
cases:
  - name: scale_for_each_column
    dtypes: [int8]
    inputs:
      A: [2, 5, 33]
      B: {shape: [33, 9], randint: [-64, 64], const: true}
      b_scale: [9]
      b_zero_point: {shape: [9], randint: [-9, 9]}
      bias: [9]

  - name: one_scale
    dtypes: [uint8]
    matrix: {low: [-3, 1]}
    inputs: [{shape: [5, 33], uniform: [$low, 3]}, {shape: [33, 9], randint: [0, 256]}, [], {shape: [], values: [120]}]
