# Quantise and dequantise around operators, which runtimes replace by integer kernels or remove.
dtypes: [uint8, int8]
backward: false
cases:
  - name: round_trip
    note: Quantising loses digits and clips, so the pair is no identity.
    inputs:
      x: {shape: [13, 17], dtype: float32, normal: [0, 3]}
      scale: {values: 0.03, dtype: float32, const: true}
      zero: {values: 17, const: true}
    graph:
      - {op: QuantizeLinear, in: [x, scale, zero], out: q}
      - {op: DequantizeLinear, in: [q, scale, zero], out: y}

  - name: two_round_trips
    matrix: {second: [0.03, 0.071, 0.013]}
    inputs:
      x: {shape: [13, 17], dtype: float32}
      first: {values: 0.03, dtype: float32, const: true}
      second: {values: $second, dtype: float32, const: true}
      zero: {values: 17, const: true}
    graph:
      - {op: QuantizeLinear, in: [x, first, zero], out: q}
      - {op: DequantizeLinear, in: [q, first, zero], out: r}
      - {op: QuantizeLinear, in: [r, second, zero], out: s}
      - {op: DequantizeLinear, in: [s, second, zero], out: y}

  - name: around_one_operator
    matrix:
      op: [Identity, Transpose, Flatten, Relu, Sigmoid, LeakyRelu, Softmax]
      y_scale: [0.03, 0.0071]
    inputs:
      x: {shape: [3, 5, 17], randint: [-128, 256]}
      x_scale: {values: 0.03, dtype: float32, const: true}
      y_scale: {values: $y_scale, dtype: float32, const: true}
      zero: {values: 61, const: true}
    graph:
      - {op: DequantizeLinear, in: [x, x_scale, zero], out: real}
      - {op: $op, in: real, out: result}
      - {op: QuantizeLinear, in: [result, y_scale, zero], out: y}

  - name: around_a_pool
    matrix: {op: [MaxPool, AveragePool], scale: [0.03, -0.03]}
    inputs:
      x: {shape: [1, 3, 7, 7], randint: [-128, 256]}
      scale: {values: $scale, dtype: float32, const: true}
      zero: {values: 61, const: true}
    graph:
      - {op: DequantizeLinear, in: [x, scale, zero], out: real}
      - {op: $op, in: real, out: result, attrs: {kernel_shape: [3, 3], pads: [1, 0, 0, 1]}}
      - {op: QuantizeLinear, in: [result, scale, zero], out: y}

  - name: around_two_inputs
    matrix: {op: [Add, Mul, MatMul]}
    inputs:
      a: [17, 17]
      b: [17, 17]
      a_scale: {values: 0.031, dtype: float32, const: true}
      b_scale: {values: 0.047, dtype: float32, const: true}
      y_scale: {values: 0.029, dtype: float32, const: true}
      zero: {values: 11, const: true}
    graph:
      - {op: DequantizeLinear, in: [a, a_scale, zero], out: left}
      - {op: DequantizeLinear, in: [b, b_scale, zero], out: right}
      - {op: $op, in: [left, right], out: result}
      - {op: QuantizeLinear, in: [result, y_scale, zero], out: y}

  - name: around_conv
    inputs:
      x: [1, 4, 6, 6]
      w: {shape: [4, 4, 3, 3], dtype: int8, const: true}
      x_scale: {values: 0.031, dtype: float32, const: true}
      w_scale: {shape: [4], dtype: float32, const: true}
      w_zero: {shape: [4], dtype: int8, values: [0], const: true}
      zero: {values: 11, const: true}
    graph:
      - {op: DequantizeLinear, in: [x, x_scale, zero], out: image}
      - {op: DequantizeLinear, in: [w, w_scale, w_zero], out: filters, attrs: {axis: 0}}
      - {op: Conv, in: [image, filters], out: result, attrs: {pads: [1, 1, 1, 1]}}
      - {op: QuantizeLinear, in: [result, x_scale, zero], out: y}

  - name: transpose_of_per_axis
    matrix: {axis: [0, 1, -1]}
    inputs: {x: [3, 3, 3], scale: {shape: [3], dtype: float32, const: true}, zero: {shape: [3], const: true}}
    graph:
      - {op: DequantizeLinear, in: [x, scale, zero], out: real, attrs: {axis: $axis}}
      - {op: Transpose, in: real, out: moved, attrs: {perm: [1, 2, 0]}}
      - {op: QuantizeLinear, in: [moved, scale, zero], out: y, attrs: {axis: $axis}}

  - name: relu_before_quantising
    note: Saturation does Relu's work only if the zero point is the lowest level.
    matrix: {zero: [min, 17], scale: [0.03, -0.03]}
    inputs:
      x: {shape: [65], dtype: float32}
      scale: {values: $scale, dtype: float32, const: true}
      zero: {values: $zero, const: true}
    graph:
      - {op: Relu, in: x, out: positive}
      - {op: QuantizeLinear, in: [positive, scale, zero], out: y}

  - name: clip_before_quantising
    matrix: {high: [6, 2]}
    inputs:
      x: {shape: [65], dtype: float32, normal: [2, 3]}
      low: {values: 0, dtype: float32, const: true}
      high: {values: $high, dtype: float32, const: true}
      scale: {values: 0.0235, dtype: float32, const: true}
      zero: {values: min, const: true}
    graph:
      - {op: Clip, in: [x, low, high], out: clipped}
      - {op: QuantizeLinear, in: [clipped, scale, zero], out: y}

  - name: quantised_weights
    inputs:
      x: {shape: [5, 64], dtype: float32}
      w: {shape: [64, 17], const: true}
      scale: {shape: [17], dtype: float32, const: true}
      zero: {shape: [17], const: true}
    graph:
      - {op: DequantizeLinear, in: [w, scale, zero], out: weights}
      - {op: MatMul, in: [x, weights], out: y}

  - name: dynamic_matmul
    inputs: {x: {shape: [5, 33], dtype: float32}, w: {shape: [33, 17], const: true}, w_scale: {values: 0.02, dtype: float32, const: true}}
    graph:
      - {op: DynamicQuantizeLinear, in: x, out: [q, x_scale, zero]}
      - {op: MatMulInteger, in: [q, w, zero], out: sums}
      - {op: Cast, in: sums, out: real, attrs: {to: float32}}
      - {op: Mul, in: [x_scale, w_scale], out: scale}
      - {op: Mul, in: [real, scale], out: y}
