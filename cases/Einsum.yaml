op: Einsum
dtypes: [float32]
attrs: {equation: $equation}
cases:
  - name: batched_product
    dtypes: all
    attrs: {equation: "bij,bjk->bik"}
    inputs: [[2, 9, 17], [2, 17, 13]]

  - name: one_operand
    matrix:
      - {equation: "ijk->kij", x: [3, 3, 3]}
      - {equation: "ijk->j", x: [3, 4, 17]}
      - {equation: "ij->", x: [5, 33]}
      - {equation: "ij", x: [3, 4]}
      - {equation: "ji", x: [4, 4]}
      - {equation: "aB", x: [4, 4]}  # upper case sorts first
      - {equation: "->", x: []}
    inputs: [$x]

  - name: diagonals
    dtypes: [float32, float64]
    matrix:
      - {equation: "ii->i", x: [5, 5]}
      - {equation: "ii", x: [17, 17]}
      - {equation: "iji->ji", x: [4, 3, 4]}
      - {equation: "iii->i", x: [3, 3, 3]}
      - {equation: "ijij->j", x: [2, 3, 2, 3]}
      - {equation: "...ii->...i", x: [2, 4, 4]}
    inputs: [$x]

  - name: two_operands
    matrix:
      - {equation: "i,i", a: [33], b: [33]}
      - {equation: "i,j", a: [4], b: [4]}
      - {equation: "kj,ji", a: [4, 4], b: [4, 4]}
      - {equation: "aA,Ab->ba", a: [4, 4], b: [4, 4]}
      - {equation: " i j , j i -> i j ", a: [3, 5], b: [5, 3]}
      - {equation: "ijk,kjl->li", a: [2, 3, 4], b: [4, 3, 5]}
      - {equation: "ij,kl->ik", a: [2, 5], b: [3, 7]}
      - {equation: "iij,jk->ik", a: [3, 3, 5], b: [5, 2]}
      - {equation: ",ij->ji", a: [], b: [3, 4]}
      - {equation: "ij,jk->ki", a: [1, 1], b: [1, 4]}
    inputs: [$a, $b]

  - name: ellipsis
    matrix:
      - {equation: "...ij,...jk", a: [2, 3, 4, 5], b: [2, 3, 5, 2]}
      - {equation: "i...,i...->...", a: [5, 2, 3], b: [5, 2, 3]}
      - {equation: "i...j,jk", a: [3, 3, 5], b: [5, 3]}
      - {equation: "i...j,j->i...", a: [3, 2, 4, 5], b: [5]}
      - {equation: "...i,...i->...", a: [5], b: [5]}
    inputs: [$a, $b]

  - name: ellipsis_broadcasts
    dtypes: floats
    attrs: {equation: "...qd,...kd->...qk"}
    inputs: [[3, 1, 7, 11], [1, 4, 6, 11]]

  - name: three_operands
    dtypes: [float16, bfloat16, float32, float64, int32]
    matrix:
      - {equation: "bi,oij,bj->bo", a: [4, 5], b: [3, 5, 6], c: [4, 6]}
      - {equation: "ij,kl,jk", a: [3, 5], b: [4, 2], c: [5, 4]}
    inputs: [$a, $b, $c]

  - name: long_sums_of_one_sign
    dtypes: floats
    matrix: [{m: 2, k: 4099}, {m: 1031, k: 2}]
    attrs: {equation: "ik,jk->ij"}
    inputs: [{shape: [$m, $k], uniform: [0.5, 1.5]}, {shape: [3, $k], uniform: [0.5, 1.5]}]
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: nan_and_infinity
    attrs: {equation: "ij,jk->ik"}
    inputs: [{shape: [17, 2], special: [nan, inf, -inf, 0]}, {shape: [2, 9], special: [0]}]
    backward: false

  - name: nan_off_the_diagonal
    attrs: {equation: "ii->"}
    inputs: [{values: [[1.5, nan], [inf, 2]]}]

  - name: integers_past_2_to_the_53
    dtypes: [int64, uint64]
    matrix: {equation: ["ij,jk->ik", "ij,kl->ik"]}
    inputs:
      - {shape: [5, 3], randint: [9007199254740992, 18014398509481984]}
      - {shape: [3, 4], randint: [0, 4]}

  - name: empty
    matrix: [{a: [2, 0], b: [0, 3]}, {a: [0, 2], b: [2, 3]}]
    attrs: {equation: "ij,jk->ik"}
    inputs: [$a, $b]

  - name: strides
    matrix: {layout: [transposed, strided]}
    attrs: {equation: "iij,jk->ki"}
    inputs: [{shape: [4, 4, 5], layout: $layout}, {shape: [5, 3], layout: $layout}]

  - name: equation_does_not_fit
    raises: true
    matrix: {equation: ["ij,ik->jk", "ij,jk->il", "ijk,jk->i", "ij->i", "ii,jk->i"]}
    inputs: [[2, 3], [3, 4]]
