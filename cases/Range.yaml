op: Range
inputs: {start: {values: $start}, limit: {values: $limit}, delta: {values: $delta}}
cases:
  - name: whole_numbers
    dtypes: [float32, float64, int16, int32, int64]
    matrix:
      - {start: 0, limit: 17, delta: 1}
      - {start: -7, limit: 93, delta: 3}
      - {start: 10, limit: 4, delta: -2}
      - {start: 10, limit: -5, delta: -4}
      - {start: 3, limit: 4, delta: 100}
      - {start: 3, limit: 3, delta: 1}
      - {start: 3, limit: 9, delta: -1}
    backward: false

  - name: fractions
    opset: 27
    dtypes: floats
    matrix:
      - {start: 0.3, limit: 30, delta: 0.13}
      - {start: 2.2, limit: -9, delta: -0.34}

  - name: sums_round_to_nearest
    note: Each gradient is one exact sum, which lies nearer to the 16-bit number above it.
    opset: 27
    dtypes: [float16, bfloat16]
    inputs: {start: {values: 0}, limit: {values: 3}, delta: {values: 1}}
    backward: {upstream: {values: [0, 4096, 27]}}
    tolerance: exact

  - name: past_exact_counting
    note: Adding 1 in the tensors' own dtype stops at 256 or 2048.
    opset: 27
    dtypes: [float16, bfloat16]
    inputs: {start: {values: 0}, limit: {values: 4096}, delta: {values: 1}}
    backward: false

  - name: stash_type
    opset: 27
    dtypes: [float16]
    attrs: {stash_type: float64}
    inputs: {start: {values: 0.3}, limit: {values: 9}, delta: {values: 0.27}}
    backward: false

  - name: constants
    dtypes: [float32, int64]
    inputs: {start: {values: 1, const: true}, limit: {values: 20, const: true}, delta: {values: 3, const: true}}

  - name: integer_limits
    dtypes: [int16, int32, int64]
    matrix:
      - {start: max-5, limit: max, delta: 2}
      - {start: min+5, limit: min, delta: -1}
      - {start: min, limit: max, delta: max}

  - name: large_integers
    dtypes: [int64]
    matrix:
      - {start: 9007199254740993, limit: 9007199254740998, delta: 1}
      - {start: 0, limit: 18014398509481985, delta: 9007199254740992}

  - name: no_step
    dtypes: [float32, int64]
    inputs: {start: {values: 0}, limit: {values: 5}, delta: {values: 0}}
    raises: true
