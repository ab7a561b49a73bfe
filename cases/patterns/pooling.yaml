# What optimisers do around pools.
inputs:
  x: {shape: [1, 8, 6, 7], normal: [-1, 1]}
  pads: {values: [0, 0, 1, 1, 0, 0, 1, 1], dtype: int64, const: true}
cases:
  - name: pad_max_pool
    note: Pad's zeros beat negative elements, as the pool's own padding would not.
    graph:
      - {op: Pad, in: [x, pads], out: padded}
      - {op: MaxPool, in: [padded], out: y, attrs: {kernel_shape: [3, 3], strides: [2, 2]}}

  - name: pad_wider_than_pool
    graph:
      - {op: Pad, in: [x, pads], out: padded}
      - {op: AveragePool, in: [padded], out: y, attrs: {kernel_shape: [1, 2]}}

  - name: pad_average_pool
    note: Pad's zeros always count, and the pool's own only if it says so.
    matrix: {own: [0, 1], include: [0, 1], ceil_mode: [0, 1]}
    graph:
      - {op: Pad, in: [x, pads], out: padded}
      - op: AveragePool
        in: [padded]
        out: y
        attrs:
          kernel_shape: [3, 3]
          strides: [2, 2]
          pads: [$own, $own, $own, $own]
          count_include_pad: $include
          ceil_mode: $ceil_mode

  - name: conv_pool
    note: After a blocked convolution, runtimes have other kernels for pooling.
    matrix: {pool: [MaxPool, AveragePool], c: [8, 16, 17]}
    inputs: {x: [1, $c, 6, 7], w: {shape: [$c, $c, 1, 1], const: true}}
    graph:
      - {op: Conv, in: [x, w], out: c}
      - {op: $pool, in: [c], out: y, attrs: {kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1], ceil_mode: 1}}

  - name: relu_max_pool
    inputs: {x: [1, 8, 6, 7]}
    graph:
      - {op: Relu, in: [x], out: r}
      - {op: MaxPool, in: [r], out: y, attrs: {kernel_shape: [2, 2], strides: [2, 2]}}
    outputs: [r, y]

  - name: pool_and_unpool
    inputs:
      x: [2, 3, 7, 9]
      shape: {values: [2, 3, 7, 9], dtype: int64, const: true}
    graph:
      - {op: MaxPool, in: [x], out: [largest, at], attrs: {kernel_shape: [2, 2], strides: [2, 2]}}
      - {op: MaxUnpool, in: [largest, at, shape], out: y, attrs: {kernel_shape: [2, 2], strides: [2, 2]}}
