op: RotaryEmbedding
dtypes: floats
cases:
  - name: pairings
    matrix: {interleaved: [0, 1], width: [8, 4]}
    attrs: {interleaved: $interleaved, rotary_embedding_dim: $width}
    inputs:
      x: [2, 4, 4, 8]
      cos_cache: [9, $width//2]
      sin_cache: [9, $width//2]
      position_ids: {shape: [2, 4], randint: [0, 9]}

  - name: heads_side_by_side
    matrix: [{interleaved: 0, dim: null, half: 17}, {interleaved: 1, dim: 10, half: 5}]
    attrs: {num_heads: 3, interleaved: $interleaved, rotary_embedding_dim: $dim}
    inputs:
      x: [2, 3, 102]
      cos_cache: [5, $half]
      sin_cache: [5, $half]
      position_ids: {values: [[4, 0, 4], [1, 2, 4]]}

  - name: caches_per_token
    matrix: {interleaved: [0, 1]}
    attrs: {interleaved: $interleaved}
    inputs: {x: [2, 2, 3, 66], cos_cache: [2, 3, 33], sin_cache: [2, 3, 33]}

  - name: many_heads
    note: A 16-bit accumulator stalls in the gradients of the caches.
    inputs:
      x: {shape: [1, 1031, 1, 2], values: [1.25, 0.375]}
      cos_cache: [1, 1, 1]
      sin_cache: [1, 1, 1]
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: one_token
    dtypes: [float32]
    matrix: {batch: [1, 3]}
    inputs:
      x: [$batch, 2, 1, 2]
      cos_cache: [70, 1]
      sin_cache: [70, 1]
      position_ids: {shape: [$batch, 1], randint: [60, 70]}

  - name: more_tokens_than_positions
    note: Packed sequences start counting again.
    dtypes: [float32]
    inputs:
      x: [1, 2, 5, 4]
      cos_cache: [3, 2]
      sin_cache: [3, 2]
      position_ids: {values: [[0, 1, 2, 0, 1]]}

  - name: nan_and_infinity
    note: Each reaches only its own pair, and the part that does not turn is copied.
    dtypes: [float16, float32]
    matrix: {interleaved: [0, 1]}
    attrs: {interleaved: $interleaved, rotary_embedding_dim: 18}
    inputs:
      x: {shape: [1, 2, 3, 22], special: [nan, inf, -inf, -0.0]}
      cos_cache: [1, 3, 9]
      sin_cache: [1, 3, 9]
    backward: false

  - name: empty
    dtypes: [float32]
    matrix: [{batch: 0, length: 3}, {batch: 2, length: 0}]
    inputs: {x: [$batch, 2, $length, 4], cos_cache: [$batch, $length, 2], sin_cache: [$batch, $length, 2]}

  - name: strides
    dtypes: [float32]
    inputs:
      x: {shape: [2, 3, 4, 6], layout: transposed}
      cos_cache: {shape: [2, 4, 3], layout: strided}
      sin_cache: [2, 4, 3]

  - name: position_past_the_cache
    dtypes: [float32]
    raises: true
    inputs: {x: [1, 2, 2, 4], cos_cache: [3, 2], sin_cache: [3, 2], position_ids: {values: [[0, 3]]}}

  - name: cache_of_another_width
    dtypes: [float32]
    raises: true
    inputs: {x: [1, 2, 2, 4], cos_cache: [1, 2, 3], sin_cache: [1, 2, 3]}
