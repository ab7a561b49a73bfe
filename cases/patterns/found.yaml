# Faults that `opconform fuzz` found in real frameworks, each with a neighbour that shows where it ends.
backward: false
cases:
  - name: dequantise_then_transpose
    dtypes: [int8, uint8]
    inputs:
      x: [2, 3]
      scale: {values: 0.5, const: true}
      zero: {values: 1, const: true}
    graph:
      - {op: DequantizeLinear, in: [x, scale, zero], out: t}
      - {op: Transpose, in: t, out: y}

  - name: dequantise_to_another_dtype_then_transpose
    opset: 23
    dtypes: [uint8]
    inputs: {x: [2, 3], scale: {values: [0.5]}}
    graph:
      - {op: DequantizeLinear, in: [x, scale], out: t, attrs: {output_dtype: float16}}
      - {op: Transpose, in: t, out: y}

  - name: transpose_then_quantise_by_another_dtype
    opset: 23
    inputs: {x: {values: [[2, 4, 6], [8, 10, 12]]}, scale: {values: 2, dtype: float16, const: true}}
    graph:
      - {op: Transpose, in: x, out: t}
      - {op: QuantizeLinear, in: [t, scale], out: y}

  - name: transpose_between_quantised_axes
    note: Both use axis 1, which is another axis after the transposition.
    dtypes: [int8, uint8]
    inputs:
      x: {shape: [1, 2, 2], values: [10, 20, 30, 40]}
      scale: {values: [1, 1]}
      zero: {values: [5, 0]}
    graph:
      - {op: DequantizeLinear, in: [x, scale, zero], out: real}
      - {op: Transpose, in: real, out: turned, attrs: {perm: [1, 2, 0]}}
      - {op: QuantizeLinear, in: [turned, scale, zero], out: whole}
      - {op: Transpose, in: whole, out: y}

  - name: pool_of_one_quantised_channel
    note: With one channel, a scale for each is a vector of one.
    dtypes: [int8]
    inputs: {x: {values: [[[[2, 6]]]]}, scale: {values: [1]}, zero: {values: [1]}}
    graph:
      - {op: DequantizeLinear, in: [x, scale, zero], out: real}
      - {op: AveragePool, in: real, out: mean, attrs: {kernel_shape: [1, 2]}}
      - {op: QuantizeLinear, in: [mean, scale, zero], out: y}

  - name: expand_one_to
    matrix: {size: [0, 1, 2]}
    inputs: {x: [1], shape: {values: [$size], const: true}}
    graph:
      - {op: Abs, in: x, out: t}
      - {op: Expand, in: [t, shape], out: u}
      - {op: Neg, in: u, out: y}

  - name: scale_of_an_integer_product_adds_an_axis
    dtypes: [int8]
    inputs:
      x: {values: [255, 0], dtype: float32}
      w: {values: [[1], [2]]}
      w_scale: {values: [[2]], dtype: float32}
    graph:
      - {op: DynamicQuantizeLinear, in: x, out: [q, x_scale, x_zero]}
      - {op: MatMulInteger, in: [q, w, x_zero], out: product}
      - {op: Cast, in: product, out: real, attrs: {to: float32}}
      - {op: Mul, in: [x_scale, w_scale], out: scale}
      - {op: Mul, in: [real, scale], out: y}

  - name: layer_norm_of_a_difference
    note: With the mean first, this is the negated normalisation.
    opset: 17
    matrix: [{left: x, right: mean}, {left: mean, right: x}]
    inputs:
      x: [3, 8]
      two: {values: 2, const: true}
      epsilon: {values: 1e-5, const: true}
      scale: [8]
      bias: [8]
    graph:
      - {op: ReduceMean, in: x, out: mean, attrs: {axes: [-1]}}
      - {op: Sub, in: [$left, $right], out: centred}
      - {op: Pow, in: [centred, two], out: squares}
      - {op: ReduceMean, in: squares, out: variance, attrs: {axes: [-1]}}
      - {op: Add, in: [variance, epsilon], out: padded}
      - {op: Sqrt, in: padded, out: deviation}
      - {op: Div, in: [centred, deviation], out: unit}
      - {op: Mul, in: [unit, scale], out: scaled}
      - {op: Add, in: [scaled, bias], out: y}

  - name: running_statistics_unused
    op: BatchNormalization
    attrs: {training_mode: 1}
    inputs: {X: [5, 3], scale: [3], B: [3], input_mean: [3], input_var: [3]}
    outputs: [Y]

  - name: nan_beside_the_label
    op: SoftmaxCrossEntropyLoss
    dtypes: [float32, float64]
    inputs: {scores: {values: [[1, nan]]}, labels: {values: [0]}}

  - name: antialiased_cubic_below_zero
    op: Resize
    dtypes: [float32, int8]
    attrs: {mode: cubic, antialias: 1}
    inputs: {X: {shape: [1, 1, 1, 1], values: -30}, sizes: {values: [1, 1, 1, 2]}}

  - name: softplus_of_a_large_state
    op: RNN
    attrs: {hidden_size: 1, activations: [Softplus]}
    inputs: {X: {values: [[[200]]]}, W: {values: [[[1]]]}, R: {values: [[[1]]]}}
    outputs: [Y_h]

  - name: saturate_has_no_effect
    note: The attribute applies to 8-bit floats only.
    op: Cast
    attrs: {to: float64, saturate: 0}
    inputs: {input: [3]}

  - name: groups_of_no_elements
    op: GroupNormalization
    attrs: {num_groups: 1}
    inputs: {X: [1, 1, 0], scale: [1], bias: [1]}
    backward: true
    weak: Sums of no terms are zero.

  - name: square_of_the_reciprocal_overflows
    note: The gradient -g/x² fits float16, and 1/x² does not.
    op: Reciprocal
    dtypes: [float16]
    inputs: {X: {values: [0.002]}}
    backward: {upstream: {values: 0.125}}
