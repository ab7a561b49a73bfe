op: QLinearMatMul
dtypes: [uint8, int8]
inputs:
  a: {shape: $a, randint: [-60, 120]}
  a_scale: {shape: $rows, dtype: $real}
  a_zero_point: {shape: $rows, randint: [25, 60]}
  b: {shape: $b, dtype: $weights, randint: [-60, 60]}
  b_scale: {shape: $columns, dtype: $real}
  b_zero_point: {shape: $columns, dtype: $weights, randint: [1, 30]}
  y_scale: {values: 0.3, dtype: $real}
  y_zero_point: {values: 61}
cases:
  - name: per_tensor
    matrix: {a: [[13, 33]], b: [[33, 17]], rows: [[]], columns: [[]], weights: [int8, uint8], real: [float32, float16, bfloat16]}

  - name: per_row_and_column
    matrix: {a: [[5, 17]], b: [[17, 5]], rows: [[], [5]], columns: [[1], [5]], weights: int8, real: float32}

  - name: batches
    matrix: {a: [[2, 1, 3, 17], [17]], b: [[4, 17, 5]], rows: [[]], columns: [[], [4, 1, 5]], weights: int8, real: float32}

  - name: vector
    matrix: {a: [[3, 17], [0, 17]], b: [[17]], rows: [[]], columns: [[]], weights: int8, real: float32}

  - name: ties_go_to_even
    matrix: {zero: [10, 11]}
    inputs:
      a: {shape: [3, 1], values: [1, 3, 5]}
      a_scale: {values: 0.5}
      a_zero_point: {values: 2}
      b: {shape: [1, 19], values: [1, 3, 5, 7]}
      b_scale: {values: 1}
      b_zero_point: {values: 0}
      y_scale: {values: 1}
      y_zero_point: {values: $zero}

  - name: saturation
    matrix: {scale: [1e-3, 1e-12]}
    inputs:
      a: [3, 17]
      a_scale: []
      a_zero_point: {values: 10}
      b: {shape: [17, 19], const: true}
      b_scale: []
      b_zero_point: {values: 15}
      y_scale: {values: $scale}
      y_zero_point: {values: 5}

  - name: no_terms
    inputs:
      a: [3, 0]
      a_scale: []
      a_zero_point: []
      b: [0, 4]
      b_scale: []
      b_zero_point: []
      y_scale: []
      y_zero_point: {values: 7}
