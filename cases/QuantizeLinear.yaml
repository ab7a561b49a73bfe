op: QuantizeLinear
dtypes: [float32]
cases:
  - name: per_tensor
    dtypes: [floats]
    matrix: {to: [uint8, int8, uint16, int16]}
    inputs: {x: [13, 17], y_scale: [], y_zero_point: {values: 37, dtype: $to}}

  - name: no_zero_point
    dtypes: [floats]
    matrix: {to: [null, int8, int16]}
    attrs: {output_dtype: $to}
    inputs: {x: [65], y_scale: []}

  - name: per_axis
    dtypes: [floats]
    matrix: {axis: [null, 0, -1]}
    attrs: {axis: $axis}
    inputs: {x: [5, 5, 5], y_scale: [5], y_zero_point: {shape: [5], dtype: int8}}

  - name: blocked
    dtypes: [floats]
    matrix:
      - {axis: 1, block: 4, scales: [3, 3, 5]}
      - {axis: 0, block: 2, scales: [2, 10, 5]}
      - {axis: -1, block: 3, scales: [3, 10, 2]}
    attrs: {axis: $axis, block_size: $block}
    inputs: {x: [3, 10, 5], y_scale: $scales, y_zero_point: {shape: $scales, dtype: uint8, randint: [100, 150]}}

  - name: ties_go_to_even
    note: The zero point is added after rounding, which matters when it is odd. Vector and scalar code both run.
    dtypes: [float16, float32]
    matrix: {to: [uint8, int8, int16], zero: [10, 11]}
    inputs:
      x: {shape: [67], values: [0.25, 0.75, 1.25, 1.75, -0.25, -0.75, -1.25]}
      y_scale: {values: 0.5}
      y_zero_point: {values: $zero, dtype: $to}

  - name: ties_per_axis
    inputs:
      x: {shape: [2, 2, 35], values: [0.25, 0.75, 1.25, 1.75, -0.25, -0.75, -1.25]}
      y_scale: {values: [0.5, 0.5]}
      y_zero_point: {values: [10, 11], dtype: int8}

  - name: just_off_a_tie
    inputs:
      x: {shape: [35], values: [0.49999997, 0.50000006, 1.4999999, 2.5000002, -0.49999997]}
      y_scale: {values: 1}
      y_zero_point: {values: 0, dtype: int8}

  - name: saturation
    matrix: {to: [uint8, int8, uint16, int16]}
    inputs:
      x: {shape: [67], values: [300, -300, 70000, -70000, 127, -128, 1]}
      y_scale: {values: 1}
      y_zero_point: {values: 3, dtype: $to}

  - name: past_int32
    matrix: {to: [uint8, int8, int16]}
    inputs:
      x: {shape: [67], values: [3e9, -3e9, 1e30, -1e30, inf, -inf, 1]}
      y_scale: {values: 0.5}
      y_zero_point: {values: 3, dtype: $to}

  - name: past_int32_per_axis
    inputs:
      x: {shape: [2, 2, 7], values: [3e9, -3e9, 1e30, -1e30, inf, -inf, 1]}
      y_scale: {values: [0.5, 0.25]}
      y_zero_point: {values: [3, -3], dtype: int8}

  - name: past_int32_blocked
    matrix: {axis: [0, 1]}
    attrs: {axis: $axis, block_size: 4}
    inputs:
      x: {shape: [8, 8], values: [3e9, -3e9, 1e30, -1e30, inf, -inf, 1]}
      y_scale: {shape: [2+6*$axis, 8-6*$axis], values: [0.5]}
      y_zero_point: {shape: [2+6*$axis, 8-6*$axis], values: [3], dtype: int8}

  - name: extreme_scales
    matrix: {size: [1e-30, 1e30]}
    inputs: {x: {shape: [33], normal: [0, 40*$size]}, y_scale: {values: $size}, y_zero_point: {values: 0, dtype: int8}}

  - name: integer_input
    opset: 13
    dtypes: [int32]
    attrs: {axis: 0}
    inputs:
      x: {shape: [3, 33], randint: [-900, 900]}
      y_scale: {values: [7.3, 8.1, 19.7], dtype: float32}
      y_zero_point: {values: [1, 0, -5], dtype: int8}

  - name: precision
    opset: 23
    dtypes: [float16, bfloat16]
    attrs: {precision: float32}
    inputs: {x: [13, 17], y_scale: {values: 0.0003}, y_zero_point: {values: 0, dtype: int16}}

  - name: degenerate
    matrix: {shape: [[], [1], [0, 3]]}
    inputs: {x: $shape, y_scale: {values: [0.02], const: true}, y_zero_point: {values: [128], dtype: uint8, const: true}}

  - name: strided
    matrix: {layout: [transposed, strided, channels_last]}
    inputs: {x: {shape: [2, 3, 4, 5], layout: $layout}, y_scale: [3], y_zero_point: {shape: [3], dtype: int8}}

  - name: scales_do_not_fit
    inputs: {x: [2, 3], y_scale: [2], y_zero_point: {shape: [2], dtype: int8}}
    raises: true

  - name: scale_of_another_dtype
    note: Opsets 19 to 22 give x and the scale one dtype, so ONNX cannot express the first row.
    matrix: {opset: [22, 23]}
    opset: $opset
    inputs: {x: [65], y_scale: {shape: [], dtype: float16}, y_zero_point: {values: 0, dtype: int8}}
