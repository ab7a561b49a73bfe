op: CumSum
cases:
  - name: along_axes
    dtypes: floats
    matrix: {axis: [0, 1, -1]}
    inputs: {x: [5, 6, 9], axis: {shape: [], values: [$axis]}}

  - name: exclusive_and_reverse
    dtypes: floats
    matrix:
      - {exclusive: 1, reverse: 0}
      - {exclusive: 0, reverse: 1}
      - {exclusive: 1, reverse: 1}
    attrs: {exclusive: $exclusive, reverse: $reverse}
    inputs: {x: [5, 9, 6], axis: {shape: [], values: [1], const: true}}

  - name: int32_axis
    inputs: {x: [3, 5], axis: {shape: [], values: [-2], dtype: int32}}

  - name: lengths
    matrix: {n: [0, 1, 17, 33, 65]}
    inputs: {x: [3, $n], axis: {shape: [], values: [1]}}

  - name: exclusive_of_one
    attrs: {exclusive: 1}
    inputs: {x: [3, 1], axis: {shape: [], values: [1]}}

  - name: long
    dtypes: floats
    inputs: {x: {shape: [2, 4099], normal: [1, 1]}, axis: {shape: [], values: [1]}}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    inputs: {x: {shape: [5, 6, 7], layout: $layout}, axis: {shape: [], values: [1]}}

  - name: not_finite
    dtypes: [float16, float32]
    inputs: {x: {shape: [20, 9], special: [nan, inf, -inf]}, axis: {shape: [], values: [1]}}

  - name: exclusive_of_infinity
    note: Taking an element back out of the inclusive result gives NaN.
    attrs: {exclusive: 1}
    inputs:
      x: {values: [[1, inf, 2], [3, 2, inf], [2, 3, nan], [1, 2, 3]]}
      axis: {shape: [], values: [1]}

  - name: integers
    dtypes: [int32, int64, uint32, uint64]
    matrix: {both: [0, 1]}
    attrs: {exclusive: $both, reverse: $both}
    inputs: {x: {shape: [6, 5], randint: [0, 100]}, axis: {shape: [], values: [1]}}

  - name: equal_terms
    dtypes: floats
    inputs: {x: {shape: [4100], values: [0.1]}, axis: {shape: [], values: [0]}}

  - name: exclusive_of_a_large_term
    dtypes: [bfloat16, float32, float64]
    attrs: {exclusive: 1}
    inputs: {x: {values: [[1.25, 1e20, 2], [0.3, 0.4, 1e20]]}, axis: {shape: [], values: [1]}}

  - name: past_2_to_the_24
    dtypes: [int32, int64, uint32, uint64]
    inputs: {x: {shape: [4, 5], randint: [16777217, 100000000]}, axis: {shape: [], values: [1]}}

  - name: past_2_to_the_53
    dtypes: [int64, uint64]
    inputs:
      x: {shape: [4, 5], randint: [9007199254740993, 100000000000000000]}
      axis: {shape: [], values: [1]}

  - name: axis_out_of_range
    matrix: {axis: [2, -3]}
    inputs: {x: [2, 3], axis: {shape: [], values: [$axis]}}
    raises: true
