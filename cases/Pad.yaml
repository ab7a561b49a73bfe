op: Pad
dtypes: [float32, int64]
cases:
  - name: zeros
    dtypes: all
    inputs: {data: [3, 17], pads: {values: [1, 2, 0, 3]}}

  - name: mirrored
    dtypes: [integers, bool]
    attrs: {mode: reflect}
    inputs: {data: [3, 17], pads: {values: [0, 4, 0, 3]}}

  - name: modes
    dtypes: [floats, int32, uint8]
    matrix: {mode: [reflect, edge, wrap]}
    attrs: {mode: $mode}
    inputs: {data: [2, 3, 7, 9], pads: {values: [0, 0, 3, 4, 0, 0, 5, 2]}}

  - name: value_and_axes
    dtypes: [floats, int32]
    inputs:
      data: [3, 4, 5]
      pads: {values: [2, 0, 1, 3], const: true}
      constant_value: {values: 7, const: true}
      axes: {values: [-1, 0], const: true}

  - name: narrow_axes
    dtypes: [float32]
    matrix: {const: [true, false]}
    inputs: {data: [3, 4], pads: {values: [2, 1], const: true}, axes: {values: [1], dtype: int32, const: $const}}

  - name: value_at_run_time
    dtypes: floats
    inputs: {data: [3, 4], pads: {values: [1, -1, 2, 3]}, constant_value: []}

  - name: extreme_value
    dtypes: [float16, float64, int64, uint64]
    inputs: {data: [3], pads: {values: [1, 2]}, constant_value: {values: max, const: true}}

  - name: unusual_value
    dtypes: [float32]
    matrix: {value: [nan, -inf, -0.0]}
    inputs: {data: [2, 3], pads: {values: [1, 0, 0, 2]}, constant_value: {values: $value, const: true}}

  - name: every_axis
    dtypes: [float32]
    matrix: {mode: [constant, reflect, edge, wrap]}
    attrs: {mode: $mode}
    inputs: {data: [3, 4, 5], pads: {values: [1, 2, 3, 2, 0, 1]}}

  - name: outer_axis_only
    dtypes: [float32]
    matrix: {mode: [constant, reflect, edge, wrap]}
    attrs: {mode: $mode}
    inputs: {data: [4, 3, 2], pads: {values: [2, 0, 0, 3, 0, 0]}}

  - name: wider_than_the_data
    weak: By one reading of ONNX so wide a reflection is invalid, so an error passes too.
    dtypes: [float32]
    matrix: {mode: [reflect, edge, wrap], pads: [[0, 7, 0, 1], [0, 1, 0, 7], [5, 0, 4, 0]]}
    attrs: {mode: $mode}
    inputs: {data: [2, 3], pads: {values: $pads}}

  - name: cropping
    dtypes: [float32]
    matrix: {mode: [constant, reflect, edge, wrap]}
    attrs: {mode: $mode}
    inputs: {data: [5, 6], pads: {values: [-1, 2, -2, 1]}}

  - name: cropped_at_one_end
    dtypes: [float32]
    matrix: {mode: [constant, reflect, edge]}
    attrs: {mode: $mode}
    inputs: {data: [2, 7], pads: {values: [0, -2, 0, 3]}}

  - name: nothing_left_of_the_data
    dtypes: [float32]
    matrix: {pads: [[0, -3, 0, 0], [0, -3, 0, 2], [0, -4, 0, 2], [0, 3, 0, -5]]}
    inputs: {data: [2, 3], pads: {values: $pads}, constant_value: {values: 7, const: true}}

  - name: empty
    dtypes: [float32]
    matrix:
      - {mode: constant, pads: [1, 0, 0, 1, 0, 1]}
      - {mode: edge, pads: [0, 0, 1, 0, 0, 1]}
    attrs: {mode: $mode}
    inputs: {data: [0, 2, 3], pads: {values: $pads}}

  - name: edge_values
    dtypes: [floats, int64]
    attrs: {mode: reflect}
    inputs: {data: {shape: [3, 17], special: true}, pads: {values: [0, 3, 0, 2]}}

  - name: strided
    dtypes: [float32]
    matrix: {layout: [strided, channels_last], mode: [constant, reflect]}
    attrs: {mode: $mode}
    inputs: {data: {shape: [2, 3, 4, 5], layout: $layout}, pads: {values: [0, 0, 1, 2, 0, 0, 2, 1]}}

  - name: before_axes
    opset: 13
    attrs: {mode: edge}
    inputs: {data: [3, 4], pads: {values: [0, 2, 0, 1]}}

  - name: invalid_pads
    dtypes: [float32]
    matrix: {pads: [[1, 1, 1], [0, -2, 0, -2]]}
    inputs: {data: [2, 3], pads: {values: $pads}}
    raises: true

  - name: nothing_to_copy
    dtypes: [float32]
    matrix: {mode: [reflect, edge, wrap]}
    attrs: {mode: $mode}
    inputs: {data: [2, 0], pads: {values: [0, 1, 0, 1]}}
    raises: true
