op: com.microsoft.MatMulNBits
dtypes: floats
cases:
  - name: ordinary
    matrix: {rows: [1, 5], const: [true, false]}
    attrs: {K: 96, N: 9, block_size: 32}
    inputs:
      A: [$rows, 96]
      B: {shape: [9, 3, 16], randint: [0, 256], const: $const}
      scales: {shape: [9, 3], const: $const}

  - name: packed_zero_points_and_a_short_block
    matrix: [{bits: 2, bytes: 4, zeros: 1}, {bits: 4, bytes: 8, zeros: 2}, {bits: 8, bytes: 16, zeros: 3}]
    attrs: {K: 40, N: 9, block_size: 16, bits: $bits}
    inputs:
      A: [2, 3, 40]
      B: {shape: [9, 3, $bytes], randint: [0, 256], const: true}
      scales: {shape: [9, 3], const: true}
      zero_points: {shape: [9, $zeros], dtype: uint8, randint: [0, 256], const: true}
      bias: {shape: [9], const: true}

  - name: fractional_zero_points
    dtypes: [float32]
    attrs: {K: 64, N: 9, block_size: 32}
    inputs:
      A: [5, 64]
      B: {shape: [9, 2, 16], randint: [0, 256], const: true}
      scales: {shape: [9, 2], const: true}
      zero_points: {shape: [9, 2], uniform: [0, 15], const: true}

  - name: long_sums_of_one_sign
    attrs: {K: 4096, N: 3, block_size: 128}
    inputs:
      A: {shape: [2, 4096], uniform: [0.5, 1]}
      B: {shape: [3, 32, 64], values: [187], const: true}
      scales: {shape: [3, 32], const: true}
