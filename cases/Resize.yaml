op: Resize
cases:
  - name: nearest
    dtypes: all
    attrs: {coordinate_transformation_mode: asymmetric, nearest_mode: floor}
    inputs: {X: [2, 2, 5, 12], scales: {values: [1, 1, 2, 0.5], const: true}}

  - name: ties
    note: Every other coordinate is a tie, exactly, so nearest_mode decides it.
    matrix:
      nearest_mode: [round_prefer_floor, round_prefer_ceil, floor, ceil]
      transformation: [half_pixel, asymmetric]
    attrs: {coordinate_transformation_mode: $transformation, nearest_mode: $nearest_mode}
    inputs: {X: [1, 2, 4, 8], scales: {values: [1, 1, 2, 0.5]}}

  - name: nearest_mode
    dtypes: floats
    attrs: {nearest_mode: round_prefer_ceil}
    inputs: {X: [1, 2, 12, 10], sizes: {values: [1, 2, 6, 23]}}

  - name: doubled
    note: The coordinates are exact, so the bound is at its tightest.
    dtypes: floats
    matrix: {mode: [linear, cubic]}
    attrs: {mode: $mode}
    inputs: {X: [2, 2, 7, 8], scales: {values: [1, 1, 2, 2], const: true}}

  - name: transformations
    matrix:
      mode: [nearest, linear, cubic]
      transformation: [half_pixel, align_corners, asymmetric]
    attrs: {mode: $mode, coordinate_transformation_mode: $transformation}
    inputs: {X: [1, 2, 7, 9], sizes: {values: [1, 2, 17, 4]}}

  - name: fractional_sizes
    note: 7 * 1.6 and 9 * 0.6 are rounded down, so the scales are not the ratios of the sizes.
    matrix:
      mode: [nearest, linear, cubic]
      transformation: [half_pixel, half_pixel_symmetric, align_corners]
    attrs: {mode: $mode, coordinate_transformation_mode: $transformation}
    inputs: {X: [1, 2, 7, 9], scales: {values: [1, 1, 1.6, 0.6]}}

  - name: to_one_pixel
    matrix: {transformation: [half_pixel, align_corners], mode: [linear, cubic]}
    attrs: {mode: $mode, coordinate_transformation_mode: $transformation}
    inputs: {X: [1, 2, 6, 5], sizes: {values: [1, 2, 1, 3]}}

  # Not a matrix value above, where its name would make `-k torch` select it on every backend.
  - name: half_pixel_unless_one
    matrix:
      - {mode: nearest, rows: 17}
      - {mode: linear, rows: 17}
      - {mode: cubic, rows: 17}
      - {mode: linear, rows: 1}
      - {mode: cubic, rows: 1}
    attrs: {mode: $mode, coordinate_transformation_mode: pytorch_half_pixel}
    inputs: {X: [1, 2, 7, 9], sizes: {values: [1, 2, $rows, 4]}}

  - name: cubic_attributes
    dtypes: floats
    attrs: {mode: cubic, cubic_coeff_a: -0.5, exclude_outside: 1, coordinate_transformation_mode: asymmetric}
    inputs: {X: [1, 2, 6, 7], sizes: {values: [1, 2, 13, 17]}}

  - name: antialias
    dtypes: floats
    matrix: {mode: [linear, cubic]}
    attrs: {mode: $mode, antialias: 1, exclude_outside: 1, cubic_coeff_a: -0.5}
    inputs: {X: [1, 3, 17, 24], sizes: {values: [1, 3, 7, 10]}}

  - name: antialias_with_edges_repeated
    matrix: {mode: [linear, cubic], sizes: [[1, 2, 4, 5], [1, 2, 15, 3]]}
    attrs: {mode: $mode, antialias: 1}
    inputs: {X: [1, 2, 9, 12], sizes: {values: $sizes}}

  - name: long_sums
    dtypes: floats
    attrs: {mode: linear, antialias: 1, exclude_outside: 1}
    inputs: {X: {shape: [1, 1, 2, 4096], uniform: [1, 2]}, sizes: {values: [1, 1, 2, 2]}}

  - name: many_copies
    note: Each element's gradient is a sum of 1,024.
    dtypes: floats
    attrs: {coordinate_transformation_mode: asymmetric, nearest_mode: floor}
    inputs: {X: [1, 2, 2, 1], scales: {values: [1, 1, 1, 1024]}}
    backward: {upstream: {uniform: [1, 2]}}

  - name: aspect_ratio
    dtypes: floats
    matrix: {policy: [not_larger, not_smaller]}
    attrs: {mode: linear, axes: [3, 2], keep_aspect_ratio_policy: $policy}
    inputs: {X: [1, 2, 6, 10], sizes: {values: [7, 9]}}

  - name: axes
    matrix: {axes: [[3, 2], [-2, -1]], mode: [nearest, linear]}
    attrs: {mode: $mode, axes: $axes}
    inputs: {X: [1, 2, 4, 6], scales: {values: [2, 0.5]}}

  - name: crop
    dtypes: floats
    attrs: {mode: linear, coordinate_transformation_mode: tf_crop_and_resize, extrapolation_value: 10.5}
    inputs:
      X: [1, 2, 7, 8]
      roi: {values: [0, 0, 0.25, -0.25, 1, 1, 1.5, 0.75], dtype: float32}
      sizes: {values: [1, 2, 9, 6]}

  - name: crop_modes
    matrix:
      mode: [nearest, linear, cubic]
      roi: [[0.1, 0.9, 0.8, 0.2], [-0.3, 0.2, 0.6, 1.3]]  # the first flips an axis
    attrs: {mode: $mode, coordinate_transformation_mode: tf_crop_and_resize, axes: [2, 3], extrapolation_value: -3}
    inputs: {X: [1, 2, 7, 8], roi: {values: $roi}, sizes: {values: [5, 11]}}

  - name: crop_to_same_size
    attrs: {mode: linear, coordinate_transformation_mode: tf_crop_and_resize, axes: [2, 3]}
    inputs: {X: [1, 2, 4, 5], roi: {values: [0.2, 0.1, 0.7, 0.6]}, sizes: {values: [4, 5]}}

  - name: crop_by_scales
    note: The result's size is the crop's times the scale.
    attrs: {mode: linear, coordinate_transformation_mode: tf_crop_and_resize, axes: [2, 3]}
    inputs: {X: [1, 1, 4, 8], roi: {values: [0.25, 0.25, 0.75, 0.5]}, scales: {values: [3, 2]}}

  - name: ranks
    matrix:
      - {mode: nearest, x: [17], sizes: [33]}
      - {mode: nearest, x: [2, 3, 4, 5], sizes: [3, 7, 2, 5]}
      - {mode: linear, x: [5, 6], sizes: [8, 4]}
      - {mode: linear, x: [2, 3, 17], sizes: [2, 3, 33]}
      - {mode: linear, x: [1, 4, 5, 3], sizes: [1, 7, 9, 3]}  # channels last
      - {mode: linear, x: [1, 2, 3, 4, 5], sizes: [1, 2, 5, 3, 8]}
      - {mode: linear, x: [2, 3, 1, 1], sizes: [2, 3, 3, 4]}
      - {mode: linear, x: [0, 2, 3, 3], sizes: [0, 2, 5, 5]}
      - {mode: cubic, x: [5, 6], sizes: [8, 4]}
      - {mode: cubic, x: [1, 4, 5, 3], sizes: [1, 7, 9, 3]}
      - {mode: cubic, x: [1, 2, 3, 4, 5], sizes: [1, 2, 5, 3, 8]}
    attrs: {mode: $mode}
    inputs: {X: $x, sizes: {values: $sizes}}

  - name: layouts
    matrix: {layout: [channels_last, strided], mode: [linear, cubic]}
    attrs: {mode: $mode}
    inputs: {X: {shape: [2, 17, 3, 4], layout: $layout}, sizes: {values: [2, 17, 5, 7]}}

  - name: integers
    dtypes: [uint8, int8, int32]
    attrs: {mode: linear}
    inputs: {X: {shape: [1, 2, 5, 6], randint: [0, 120]}, sizes: {values: [1, 2, 8, 9]}}

  - name: filtered_integers
    dtypes: integers
    attrs: {mode: cubic, antialias: 1, cubic_coeff_a: -0.25, exclude_outside: 1}
    inputs: {X: {shape: [1, 8, 6, 8], randint: [20, 110]}, sizes: {values: [1, 8, 11, 4]}}

  - name: picked_from_a_crop
    dtypes: all
    attrs:
      axes: [3, 2]
      keep_aspect_ratio_policy: not_smaller
      coordinate_transformation_mode: tf_crop_and_resize
      nearest_mode: ceil
      extrapolation_value: 1
    inputs: {X: [1, 2, 6, 8], roi: {values: [-0.3, 0.1, 0.9, 1.3], dtype: float32}, sizes: {values: [12, 7]}}

  - name: large_integers
    dtypes: [int32, int64]
    inputs: {X: {shape: [1, 1, 2, 2], values: [max, min, 16777217, max-1]}, scales: {values: [1, 1, 2, 2]}}

  - name: large_mean
    matrix: {mode: [linear, cubic]}
    attrs: {mode: $mode}
    inputs: {X: {shape: [1, 1, 6, 65], normal: [1000, 1]}, sizes: {values: [1, 1, 7, 100]}}

  - name: not_finite
    matrix: {mode: [nearest, linear]}
    attrs: {mode: $mode}
    inputs: {X: {shape: [2, 2, 9, 17], special: [nan, inf, -inf]}, scales: {values: [1, 1, 2, 2]}}

  - name: opset_13
    opset: 13
    attrs: {mode: linear}
    inputs: {X: [1, 2, 4, 5], scales: {values: [1, 1, 2, 3]}}

  - name: invalid
    raises: true
    matrix: {scales: [[1, 1, 0, 2], [1, 1, -1, 2], [1, 2, 2]]}
    attrs: {mode: linear}
    inputs: {X: [1, 2, 4, 4], scales: {values: $scales}}

  - name: scales_and_sizes
    raises: true
    attrs: {mode: linear}
    inputs: {X: [1, 2, 4, 4], scales: {values: [1, 1, 2, 2]}, sizes: {values: [1, 2, 8, 8]}}

  - name: size_on_a_whole_number
    note: 10 times float32's 0.7 is just below 7. Both 6 and 7 elements pass.
    weak: ONNX gives the result two sizes, so a backward pass may refuse our upstream gradient.
    attrs: {mode: linear, coordinate_transformation_mode: asymmetric}
    inputs: {X: [1, 2, 10], scales: {values: [1, 1, 0.7], dtype: float32}}
