op: com.microsoft.MatMulIntegerToFloat
dtypes: [int8, uint8]
cases:
  - name: ordinary
    matrix: {columns: [[], [9]]}
    inputs:
      A: {shape: [2, 5, 33], randint: [0, 128]}
      B: {shape: [33, 9], dtype: int8, randint: [-64, 64], const: true}
      a_scale: []
      b_scale: $columns
      a_zero_point: {shape: [], randint: [0, 128]}
      b_zero_point: {shape: $columns, randint: [-9, 9]}
      bias: [9]

  - name: without_zero_points
    dtypes: [uint8]
    inputs: [{shape: [5, 33], randint: [0, 256]}, {shape: [33, 9], randint: [0, 256]}, [1], [1]]
