op: ReduceLogSumExp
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
    weak: The gradient comes from an output whose rounding is large in an exponent.
    dtypes: floats
    matrix:
      - {shape: [4, 4099], axis: 1}
      - {shape: [4099, 3], axis: 0}
    inputs: {data: {shape: $shape, normal: [1, 1]}, axes: {values: [$axis]}}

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
      data: {shape: [23, 17], values: [1, 2, 0.5, 3, 1, 2, 0.25, 3, 1.5, 4, 0.5, 2.5, 4, 0.75, 1.5, 3.5, 5, 0.25, 1.25, 6, 5, 2.25, nan]}
      axes: {values: [1]}

  - name: infinities
    dtypes: [float16, float32]
    inputs: {data: {shape: [40, 5], special: [inf, -inf]}, axes: {values: [1]}}

  - name: all_infinite
    dtypes: [float32, float64]
    matrix: {value: [inf, -inf]}
    inputs: {data: {shape: [3, 17], values: [$value]}, axes: {values: [1]}}
    backward: false

  - name: needs_a_shift
    note: Without the maximum taken off, exp overflows or vanishes in every dtype.
    dtypes: floats
    matrix: {mean: [-1000, 1000]}
    inputs: {data: {shape: [6, 17], normal: [$mean, 4]}, axes: {values: [1]}}
    backward: false

  - name: offset
    dtypes: [float32, float64]
    inputs: {data: {shape: [6, 17], normal: [1000, 2]}, axes: {values: [1]}}

  - name: offset_in_16_bits
    dtypes: [float16, bfloat16]
    inputs: {data: {shape: [6, 17], normal: [100, 2]}, axes: {values: [1]}}
    weak: The gradient comes from an output whose rounding is large in an exponent; NaN still fails.

  - name: masked
    dtypes: floats
    inputs:
      data: {values: [[min, 1, 2, min], [0.5, -inf, -1, -inf], [-inf, -inf, -inf, 3]]}
      axes: {values: [1]}

  - name: limits
    dtypes: floats
    inputs: {data: {values: [[max, min, 0], [min, min, min]]}, axes: {values: [1]}}
    backward: false

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    inputs: {data: [2, 3], axes: {values: [$axis]}}
    raises: true
