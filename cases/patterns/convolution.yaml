# What optimisers fold into a convolution with constant filters.
cases:
  - name: pad_conv
    note: Only zeros around the image may become the convolution's own padding.
    matrix:
      - {pads: [0, 0, 1, 2, 0, 0, 2, 0], mode: constant, value: 0}
      - {pads: [0, 0, 1, 2, 0, 0, 2, 0], mode: constant, value: 1}
      - {pads: [0, 0, 1, 2, 0, 0, 2, 0], mode: reflect, value: 0}
      - {pads: [0, 0, -1, 1, 0, 0, 1, -2], mode: constant, value: 0}
      - {pads: [1, 0, 1, 1, 0, 0, 1, 1], mode: constant, value: 0}
    inputs:
      x: [1, 3, 6, 7]
      pads: {values: $pads, dtype: int64, const: true}
      value: {shape: [], values: [$value], const: true}
      w: {shape: [4, 3, 3, 3], const: true}
    graph:
      - {op: Pad, in: [x, pads, value], out: padded, attrs: {mode: $mode}}
      - {op: Conv, in: [padded, w], out: y, attrs: {pads: [1, 0, 1, 0], strides: [2, 1]}}

  - name: pad_conv_auto_pad
    matrix: {auto_pad: [SAME_UPPER, VALID]}
    inputs:
      x: [1, 3, 6, 7]
      pads: {values: [0, 0, 1, 1, 0, 0, 1, 1], dtype: int64, const: true}
      w: {shape: [4, 3, 3, 3], const: true}
    graph:
      - {op: Pad, in: [x, pads], out: padded}
      - {op: Conv, in: [padded, w], out: y, attrs: {auto_pad: $auto_pad}}

  - name: conv_then_constant
    note: Only a constant per channel can join the filters or the bias. Every axis is 8 long, to tempt.
    matrix: {then: [Add, Mul], shape: [[8, 1, 1], [1, 8, 1, 1], [], [8], [8, 1], [8, 1, 1, 1]]}
    inputs:
      x: [1, 3, 10, 10]
      w: {shape: [8, 3, 3, 3], const: true}
      b: {shape: [8], const: true}
      k: {shape: $shape, const: true}
    graph:
      - {op: Conv, in: [x, w, b], out: c}
      - {op: $then, in: [c, k], out: y}

  - name: conv_result_also_used
    matrix: {then: [Add, Mul], k: [0, 1, 2.5]}
    inputs:
      x: [1, 8, 5, 5]
      w: {shape: [8, 8, 3, 3], const: true}
      k: {shape: [8, 1, 1], values: [$k], const: true}
    graph:
      - {op: Conv, in: [x, w], out: c}
      - {op: $then, in: [c, k], out: y}
    outputs: [c, y]

  - name: conv_batch_normalization
    dtypes: [float32, float16]
    matrix:
      - {conv: Conv, c: 8, group: 1}
      - {conv: Conv, c: 16, group: 2}
      - {conv: Conv, c: 17, group: 17}
      - {conv: ConvTranspose, c: 8, group: 2}
    inputs:
      x: [2, $c, 5, 6]
      w: {shape: [$c, $c // $group, 3, 3], const: true}
      b: {shape: [$c], const: true}
      scale: {shape: [$c], const: true}
      shift: {shape: [$c], const: true}
      mean: {shape: [$c], const: true}
      variance: {shape: [$c], uniform: [0.1, 2], const: true}
    graph:
      - {op: $conv, in: [x, w, b], out: c, attrs: {group: $group}}
      - {op: BatchNormalization, in: [c, scale, shift, mean, variance], out: y, attrs: {epsilon: 0.01}}
    backward: false

  - name: conv_activation
    matrix: {activation: [Relu, LeakyRelu, Sigmoid, HardSigmoid], c: [8, 17]}
    inputs: {x: [1, $c, 5, 6], w: {shape: [$c, $c, 3, 3], normal: [0, 0.2], const: true}}
    graph:
      - {op: Conv, in: [x, w], out: c}
      - {op: $activation, in: [c], out: y}

  - name: conv_relu_keeps_nan
    matrix: {c: [3, 16]}
    inputs:
      x: {shape: [1, $c, 1, 7], values: [1, -2, .nan, 3, -1, 2, 0.5]}
      w: {shape: [$c, $c, 1, 1], const: true}
    graph:
      - {op: Conv, in: [x, w], out: c}
      - {op: Relu, in: [c], out: y}
    backward: false

  - name: conv_clip
    matrix: [{low: 0, high: 6}, {low: -1, high: 1}, {low: 2, high: 1}]
    inputs:
      x: [1, 16, 5, 6]
      w: {shape: [16, 16, 1, 1], const: true}
      low: {shape: [], values: [$low], const: true}
      high: {shape: [], values: [$high], const: true}
    graph:
      - {op: Conv, in: [x, w], out: c}
      - {op: Clip, in: [c, low, high], out: y}

  - name: residual_block
    matrix: {c: [8, 16, 17]}
    inputs:
      x: [1, $c, 5, 6]
      w: {shape: [$c, $c, 3, 3], const: true}
      b: {shape: [$c], const: true}
    graph:
      - {op: Conv, in: [x, w, b], out: c, attrs: {pads: [1, 1, 1, 1]}}
      - {op: Add, in: [c, x], out: s}
      - {op: Relu, in: [s], out: y}

  - name: conv_resize
    note: Between blocked convolutions, runtimes have other kernels for resizing.
    matrix:
      - {mode: nearest, transformation: asymmetric, nearest_mode: floor}
      - {mode: nearest, transformation: asymmetric, nearest_mode: ceil}
      - {mode: linear, transformation: half_pixel, nearest_mode: floor}
      - {mode: linear, transformation: align_corners, nearest_mode: floor}
    inputs:
      x: [1, 16, 3, 4]
      w: {shape: [16, 16, 1, 1], const: true}
      scales: {values: [1, 1, 2, 4], dtype: float32, const: true}
    graph:
      - {op: Conv, in: [x, w], out: c}
      - op: Resize
        in: [c, "", scales]
        out: y
        attrs: {mode: $mode, coordinate_transformation_mode: $transformation, nearest_mode: $nearest_mode}
