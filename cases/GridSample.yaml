op: GridSample
cases:
  - name: modes
    dtypes: floats
    matrix:
      - {mode: linear, padding: zeros, align: 0, x: [2, 3, 6, 7]}
      - {mode: linear, padding: reflection, align: 1, x: [2, 3, 6, 7]}
      - {mode: cubic, padding: border, align: 1, x: [2, 3, 6, 7]}
      - {mode: nearest, padding: reflection, align: 0, x: [2, 2, 4, 600]}
    attrs: {mode: $mode, padding_mode: $padding, align_corners: $align}
    inputs: {X: $x, grid: [2, 7, 8, 2]}

  - name: far_outside
    matrix: {mode: [nearest, linear, cubic], padding: [zeros, border, reflection], align: [0, 1]}
    attrs: {mode: $mode, padding_mode: $padding, align_corners: $align}
    inputs: {X: [2, 2, 4, 5], grid: {shape: [2, 5, 9, 2], normal: [0, 2]}}

  - name: ranks
    matrix:
      - {mode: linear, padding: zeros, x: [2, 2, 9], grid: [2, 17, 1]}
      - {mode: linear, padding: zeros, x: [2, 2, 3, 4, 5], grid: [2, 2, 3, 4, 3]}
      - {mode: linear, padding: reflection, x: [2, 2, 3, 4, 5], grid: [2, 2, 3, 4, 3]}
      - {mode: nearest, padding: border, x: [2, 2, 3, 4, 5], grid: [2, 2, 3, 4, 3]}
      - {mode: cubic, padding: zeros, x: [1, 2, 3, 4, 5], grid: [1, 2, 2, 3, 3]}
    attrs: {mode: $mode, padding_mode: $padding}
    inputs: {X: $x, grid: $grid}

  - name: on_the_pixels
    note: Centres, edges and the image's border, all exact. Ties go to the even pixel, and kinks either way.
    matrix: {mode: [nearest, linear], padding: [zeros, border, reflection], align: [0, 1]}
    attrs: {mode: $mode, padding_mode: $padding, align_corners: $align}
    inputs:
      X: [1, 2, 4, 5]
      grid: {shape: [1, 11, 2, 2], values: [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5, 0.3]}

  - name: one_pixel_wide
    matrix: {padding: [zeros, reflection], align: [0, 1]}
    attrs: {padding_mode: $padding, align_corners: $align}
    inputs: {X: [1, 2, 4, 1], grid: [1, 3, 5, 2]}

  - name: huge_coordinates
    matrix: {padding: [zeros, border], mode: [nearest, linear]}
    attrs: {padding_mode: $padding, mode: $mode}
    inputs: {X: [1, 2, 4, 5], grid: {shape: [1, 7, 2, 2], values: [1e10, 0.3, -0.2, -1e10, 0.6, 3e30, -0.7]}}

  - name: one_pixel_read_often
    dtypes: floats
    inputs: {X: {shape: [1, 1, 2, 2], values: [1.5, 1.75, 1.25, 2]}, grid: {shape: [1, 64, 64, 2], uniform: [-0.4, 0.4]}}
    backward: {upstream: {uniform: [1, 2]}}

  - name: wide_image
    inputs: {X: [1, 1, 2, 1000], grid: [1, 3, 33, 2]}

  - name: integers
    dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool]
    matrix: [{padding: zeros, align: 0}, {padding: reflection, align: 1}]
    attrs: {mode: nearest, padding_mode: $padding, align_corners: $align}
    inputs: {X: [1, 2, 4, 5], grid: {shape: [1, 5, 6, 2], uniform: [-2, 2], dtype: float32}}

  - name: interpolated_integers
    dtypes: [uint8, int32]
    inputs: {X: {shape: [1, 2, 4, 5], randint: [0, 200]}, grid: {shape: [1, 5, 6, 2], dtype: float32}}

  - name: layouts
    matrix: {layout: [channels_last, strided]}
    inputs: {X: {shape: [2, 17, 4, 5], layout: $layout}, grid: {shape: [2, 3, 4, 2], layout: $layout}}

  - name: empty_batch
    inputs: {X: [0, 2, 4, 5], grid: [0, 3, 4, 2]}

  - name: not_finite
    matrix: {mode: [nearest, linear]}
    attrs: {mode: $mode}
    inputs: {X: {shape: [1, 2, 12, 17], special: [nan, inf, -inf]}, grid: [1, 9, 9, 2]}
    backward: {wrt: [X]}

  - name: points_not_finite
    note: Any value is right at those points, and the rest must be unharmed.
    matrix: {padding: [zeros, border, reflection]}
    attrs: {padding_mode: $padding}
    inputs: {X: [1, 2, 4, 5], grid: {shape: [1, 6, 7, 2], special: [nan, inf, -inf]}}
    backward: {wrt: [grid]}

  - name: opset_16
    opset: 16
    dtypes: [float32, float64]
    matrix: {mode: [bilinear, nearest, bicubic]}
    attrs: {mode: $mode, padding_mode: reflection, align_corners: 1}
    inputs: {X: [1, 2, 4, 5], grid: [1, 5, 6, 2]}

  - name: invalid
    raises: true
    matrix: {grid: [[1, 3, 3, 2], [2, 3, 3, 3], [2, 3, 2]]}
    inputs: {X: [2, 2, 4, 5], grid: $grid}
