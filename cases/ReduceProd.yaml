op: ReduceProd
cases:
  - name: along_axes
    dtypes: floats
    matrix:
      - {axes: [1], keepdims: 1}
      - {axes: [-1], keepdims: 0}
      - {axes: [0], keepdims: 0}
    attrs: {keepdims: $keepdims}
    inputs: {data: [15, 17, 16], axes: {values: $axes}}

  - name: several_axes
    dtypes: floats
    matrix:
      - {axes: [2, 0], keepdims: 0}
      - {axes: [-3, -1], keepdims: 1}
    attrs: {keepdims: $keepdims}
    inputs: {data: [3, 4, 2, 5], axes: {values: $axes, const: true}}

  - name: no_axes
    dtypes: floats
    matrix:
      - {noop: 0, keepdims: 0}
      - {noop: 1, keepdims: 1}
    attrs: {noop_with_empty_axes: $noop, keepdims: $keepdims}
    inputs: {data: [3, 2, 7]}

  - name: empty_axes
    matrix: {noop: [0, 1]}
    attrs: {noop_with_empty_axes: $noop}
    inputs: {data: [3, 5], axes: {shape: [0]}}

  - name: axes_attribute
    dtypes: [float32, float64]
    opset: 13
    matrix:
      - {axes: [0, -1], keepdims: 0}
      - {axes: [1], keepdims: 1}
      - {axes: null, keepdims: 1}
    attrs: {axes: $axes, keepdims: $keepdims}
    inputs: {data: [3, 4, 5]}

  - name: lengths
    matrix: {n: [1, 17, 33, 65]}
    inputs: {data: [5, $n], axes: {values: [1]}}

  - name: long
    dtypes: floats
    matrix:
      - {shape: [4, 4099], axis: 1}
      - {shape: [4099, 3], axis: 0}
    inputs: {data: {shape: $shape, uniform: [0.98, 1.02]}, axes: {values: [$axis]}}

  - name: scalar
    inputs: {data: []}

  - name: nothing_to_reduce
    inputs: {data: [2, 0, 3], axes: {values: [1]}}

  - name: empty_result
    inputs: {data: [2, 0, 3], axes: {values: [2]}}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    inputs: {data: {shape: [5, 6, 7], layout: $layout}, axes: {values: [1]}}

  - name: nan
    dtypes: [float16, float32]
    inputs:
      data: {shape: [23, 17], values: [1, -2, 0.5, 3, -1, 2, 0.25, -3, 1.5, 4, -0.5, 2.5, -4, 0.75, -1.5, 3.5, 5, -0.25, 1.25, 6, -5, 2.25, nan]}
      axes: {values: [1]}

  - name: infinities
    dtypes: [float16, float32]
    inputs: {data: {shape: [40, 5], special: [inf, -inf]}, axes: {values: [1]}}

  - name: all_infinite
    dtypes: [float32, float64]
    matrix: {value: [inf, -inf]}
    inputs: {data: {shape: [3, 17], values: [$value]}, axes: {values: [1]}}
    backward: false

  - name: integers
    dtypes: [int32, int64, uint32, uint64]
    attrs: {keepdims: 0}
    inputs: {data: {shape: [6, 5, 7], randint: [1, 9]}, axes: {values: [1]}}

  - name: integers_without_axes
    dtypes: [int32, int64, uint32, uint64]
    attrs: {noop_with_empty_axes: 1}
    inputs: {data: {shape: [3, 5], randint: [1, 9]}}

  - name: zeros
    dtypes: floats
    inputs:
      data: {values: [[2, 0, 3, -1.5], [0, 4, 0, 2], [1.5, -2, 3, 0.5], [3, 2, 5, 0]]}
      axes: {values: [1]}

  - name: signs
    dtypes: floats
    inputs: {data: {shape: [20, 7], normal: [0, 2]}, axes: {values: [1]}}

  - name: magnitudes
    dtypes: [bfloat16, float32, float64]
    matrix: {scale: [1e-10, 1e10]}
    inputs: {data: {shape: [6, 3], uniform: [$scale, $scale * 4]}, axes: {values: [1]}}

  - name: partial_products_past_float16
    dtypes: [float16]
    inputs:
      data: {values: [[1000, 1000, 0.001, 0.01], [0.0002, 0.0002, 3000, 3000]]}
      axes: {values: [1]}

  - name: whole_product_underflows
    note: The product of the others is a normal number, so dividing a factor out of the whole one loses it.
    dtypes: [bfloat16, float32]
    inputs:
      data: {values: [[3.0e-25, 2.0e-28, 1], [1.0e-20, -4, 1.0e-30], [1.5, -2, 3]]}
      axes: {values: [1]}

  - name: negative_integers
    dtypes: [int32, int64]
    inputs: {data: {shape: [9, 5], randint: [-9, 9]}, axes: {values: [1]}}

  - name: past_2_to_the_24
    dtypes: [int32, int64, uint32, uint64]
    inputs: {data: {shape: [6, 2], randint: [4097, 40000]}, axes: {values: [1]}}

  - name: past_2_to_the_53
    dtypes: [int64, uint64]
    inputs: {data: {shape: [6, 2], randint: [100000000, 3000000000]}, axes: {values: [1]}}

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    inputs: {data: [2, 3], axes: {values: [$axis]}}
    raises: true
