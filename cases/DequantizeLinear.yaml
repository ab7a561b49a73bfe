op: DequantizeLinear
dtypes: [int8, uint8]
cases:
  - name: per_tensor
    dtypes: [int8, uint8, int16, uint16]
    matrix: {real: [float16, bfloat16, float32, float64]}
    inputs:
      x: {shape: [17, 33], randint: [-128, 256]}
      x_scale: {shape: [], dtype: $real}
      x_zero_point: {values: 37}

  - name: no_zero_point
    dtypes: [int8, uint8, int16, uint16, int32]
    inputs: {x: {shape: [65], special: true}, x_scale: []}
    backward: false

  - name: per_axis
    dtypes: [int8, uint8, int16, uint16]
    matrix: {axis: [null, 0, -1]}
    attrs: {axis: $axis}
    inputs: {x: [5, 5, 5], x_scale: [5], x_zero_point: [5]}

  - name: bias
    dtypes: [int32]
    attrs: {axis: 0}
    inputs: {x: {shape: [17], randint: [-100000000, 100000000]}, x_scale: [17], x_zero_point: {shape: [17], values: [0]}}

  - name: blocked
    dtypes: [int8, uint8, int16, uint16]
    matrix:
      - {axis: 1, block: 4, scales: [3, 3, 5], real: float32}
      - {axis: 0, block: 2, scales: [2, 10, 5], real: float16}
      - {axis: -1, block: 3, scales: [3, 10, 2], real: float64}
    attrs: {axis: $axis, block_size: $block}
    inputs: {x: [3, 10, 5], x_scale: {shape: $scales, dtype: $real}, x_zero_point: $scales}

  - name: blocked_integers
    dtypes: [int32]
    attrs: {axis: 0, block_size: 2}
    inputs: {x: [5, 3], x_scale: [3, 3]}

  - name: difference_past_the_type
    dtypes: [int8, uint8, int16, uint16]
    matrix: {zero: [min, max]}
    inputs: {x: {shape: [33], special: true}, x_scale: {shape: [], const: true}, x_zero_point: {values: $zero}}

  - name: next_to_the_zero_point
    note: x * scale - zero_point * scale would cancel.
    dtypes: [uint8, uint16]
    inputs: {x: {shape: [33], values: [max, max-1, max-2]}, x_scale: {shape: [], const: true}, x_zero_point: {values: max-1}}

  - name: output_dtype
    opset: 23
    dtypes: [int8, uint8, int16, uint16, int32]
    attrs: {output_dtype: float16}
    inputs: {x: {shape: [13, 17], randint: [-128, 256]}, x_scale: {shape: [], const: true}}

  - name: degenerate
    matrix: {shape: [[], [0, 3]]}
    inputs: {x: $shape, x_scale: {values: [0.02]}, x_zero_point: {values: [5]}}

  - name: strided
    matrix: {layout: [transposed, channels_last]}
    inputs: {x: {shape: [2, 3, 4, 5], layout: $layout}, x_scale: [3], x_zero_point: [3]}

  - name: scales_do_not_fit
    dtypes: [int8]
    inputs: {x: [2, 3], x_scale: [2], x_zero_point: [2]}
    raises: true
