op: com.microsoft.FusedMatMul
dtypes: floats
cases:
  - name: transposed_and_scaled
    matrix: {transA: [0, 1], transB: [0, 1]}
    attrs: {transA: $transA, transB: $transB, alpha: 0.3}
    inputs: [[2, 9, 9], [9, 9]]

  - name: batch_moved
    matrix: [{first: 1, second: 0, transB: 0}, {first: 0, second: 1, transB: 0}, {first: 1, second: 1, transB: 1}]
    attrs: {transBatchA: $first, transBatchB: $second, transB: $transB}
    inputs: [[3, 3, 3, 3], [3, 3, 3, 3]]

  - name: vector
    dtypes: [float32]
    attrs: {transA: 1}
    inputs: [[17], [17, 5]]
