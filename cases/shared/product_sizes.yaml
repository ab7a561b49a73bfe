# Products at the sizes where kernels take another path: whole tiles, one more and one fewer, an odd count of rows
# in the thousands, and over 65,536 along each axis.
cases:
  - name: tiles
    op: MatMul
    dtypes: [float16, bfloat16, float32]
    matrix: &tiles
      - {m: 32, k: 32, n: 32}
      - {m: 64, k: 128, n: 64}
      - {m: 128, k: 64, n: 128}
      - {m: 63, k: 65, n: 127}
      - {m: 129, k: 31, n: 33}
    inputs: [[$m, $k], [$k, $n]]

  - name: long
    op: MatMul
    matrix: &long
      - {m: 2051, k: 3, n: 5}
      - {m: 65537, k: 1, n: 2}
      - {m: 1, k: 65537, n: 2}
      - {m: 2, k: 1, n: 65537}
    inputs: [[$m, $k], [$k, $n]]

  - name: many_batches
    op: MatMul
    inputs: [[65537, 1, 2], [65537, 2, 1]]

  - name: gemm_tiles
    op: Gemm
    dtypes: [bfloat16, float32]
    matrix: *tiles
    inputs: [[$m, $k], [$k, $n], [$n]]

  - name: gemm_long
    op: Gemm
    matrix: *long
    inputs: [[$m, $k], [$k, $n], [$n]]

  - name: einsum
    op: Einsum
    attrs: {equation: "ik,kj->ij"}
    matrix: &some
      - {m: 64, k: 128, n: 32}
      - {m: 65537, k: 1, n: 2}
      - {m: 1, k: 65537, n: 2}
      - {m: 2, k: 1, n: 65537}
    inputs: [[$m, $k], [$k, $n]]

  - name: integers
    op: MatMulInteger
    dtypes: [uint8]
    matrix: *some
    inputs: [[$m, $k], [$k, $n]]

  - name: quantised
    op: QLinearMatMul
    dtypes: [uint8]
    matrix: *some
    inputs:
      a: [$m, $k]
      a_scale: &scale {values: 0.125, dtype: float32}
      a_zero_point: &middle {values: 20}
      b: [$k, $n]
      b_scale: *scale
      b_zero_point: *middle
      y_scale: {values: 0.0625 * $k ** 0.5, dtype: float32}
      y_zero_point: {values: 128}

  - name: parameter_gradient
    op: FusedLinearParamGradAdd
    matrix: *some
    inputs: {x: [$k, $m], dy: [$k, $n]}
    backward: false

  - name: determinant
    op: Det
    matrix: {shape: [[2051, 3, 3], [65537, 1, 1]]}
    inputs: [$shape]

  - name: convolution
    op: Conv
    matrix: &filters
      - {n: 2, c: 32, m: 64, size: 33}
      - {n: 65537, c: 1, m: 1, size: 2}
      - {n: 1, c: 65537, m: 1, size: 2}
      - {n: 1, c: 1, m: 65537, size: 2}
      - {n: 1, c: 1, m: 1, size: 65538}
    inputs: [[$n, $c, $size], [$m, $c, 2], [$m]]

  - name: transposed_convolution
    op: ConvTranspose
    matrix: *filters
    inputs: [[$n, $c, $size], [$c, $m, 2], [$m]]

  - name: integer_convolution
    op: ConvInteger
    dtypes: [uint8]
    matrix: *filters
    inputs: [[$n, $c, 1, $size], [$m, $c, 1, 2]]

  - name: quantised_convolution
    op: QLinearConv
    dtypes: [uint8]
    matrix: *filters
    inputs:
      x: [$n, $c, 1, $size]
      x_scale: *scale
      x_zero_point: *middle
      w: [$m, $c, 1, 2]
      w_scale: *scale
      w_zero_point: *middle
      y_scale: {values: 0.125 * $c ** 0.5, dtype: float32}
      y_zero_point: {values: 128}

  - name: attention_tiles
    op: Attention
    dtypes: [bfloat16, float32]
    attrs: {is_causal: $causal}
    matrix: {causal: [0, 1], n: [32, 63, 64, 65, 128, 129]}
    inputs: [[1, 1, $n, 16], [1, 1, $n, 16], [1, 1, $n, 16]]

  - name: attention_heads
    note: The head sizes that fused kernels are written for.
    op: Attention
    dtypes: [float16, bfloat16]
    attrs: {is_causal: 1}
    matrix: [{n: 128, size: 64}, {n: 64, size: 128}]
    inputs: [[1, 1, $n, $size], [1, 1, $n, $size], [1, 1, $n, $size]]

  - name: attention_long
    op: Attention
    matrix:
      - {batch: 1, heads: 1, queries: 2051, keys: 3}
      - {batch: 65537, heads: 1, queries: 1, keys: 2}
      - {batch: 1, heads: 65537, queries: 1, keys: 2}
      - {batch: 1, heads: 1, queries: 65537, keys: 2}
      - {batch: 1, heads: 1, queries: 1, keys: 65537}
    inputs: [[$batch, $heads, $queries, 1], [$batch, $heads, $keys, 1], [$batch, $heads, $keys, 1]]

  - name: rotary
    op: RotaryEmbedding
    matrix:
      - {batch: 1, heads: 2, n: 64, size: 32}
      - {batch: 1, heads: 1, n: 33, size: 128}
      - {batch: 65537, heads: 1, n: 1, size: 2}
      - {batch: 1, heads: 65537, n: 1, size: 2}
      - {batch: 1, heads: 1, n: 65537, size: 2}
    inputs: [[$batch, $heads, $n, $size], [$batch, $n, $size // 2], [$batch, $n, $size // 2]]

  - name: recurrent
    op: $op
    attrs: {hidden_size: $hidden}
    matrix:
      - {op: RNN, gates: 1, batch: 32, size: 64, hidden: 32}
      - {op: GRU, gates: 3, batch: 32, size: 64, hidden: 32}
      - {op: LSTM, gates: 4, batch: 32, size: 64, hidden: 32}
      - {op: RNN, gates: 1, batch: 65537, size: 1, hidden: 1}
      - {op: GRU, gates: 3, batch: 65537, size: 1, hidden: 1}
      - {op: LSTM, gates: 4, batch: 65537, size: 1, hidden: 1}
    inputs: [[1, $batch, $size], [1, $gates * $hidden, $size], [1, $gates * $hidden, $hidden], null, null, [1, $batch, $hidden]]

  - name: rnn_cell
    op: RNNCell
    matrix: &cells [{batch: 64, n: 32}, {batch: 65537, n: 1}]
    inputs: [[$batch, $n], [$batch, $n], [$n, $n], [$n, $n], [$n], [$n]]

  - name: lstm_cell
    op: LSTMCell
    matrix: *cells
    inputs: [[$batch, $n], [$batch, $n], [$batch, $n], [4 * $n, $n], [4 * $n, $n], [4 * $n], [4 * $n]]
