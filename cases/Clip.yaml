op: Clip
dtypes: floats
cases:
  - name: ordinary
    weak: The gradient of a scalar is a sum whose terms can cancel, and bfloat16 then says little of it.
    inputs: {input: [5, 67], min: {values: -0.7}, max: {values: 0.9}}

  - name: only_min
    inputs: {input: [67], min: {values: -0.3}}

  - name: only_max
    weak: The gradient of a scalar is a sum whose terms can cancel, and bfloat16 then says little of it.
    inputs: {input: [67], max: {values: 0.3}}

  - name: no_limits
    inputs: {input: [67]}

  - name: constant_limits
    inputs:
      input: {shape: [67], normal: [3, 4]}
      min: {values: 0, const: true}
      max: {values: 6, const: true}

  - name: min_above_max
    note: Every element becomes max.
    inputs: {input: [67], min: {values: 0.5}, max: {values: -0.5}}

  - name: at_the_limits
    inputs:
      input: {shape: [259], normal: [0, 2], special: [-1, 1, 1+eps, -1-eps]}
      min: {values: -1}
      max: {values: 1}
    backward: {wrt: [input]}

  - name: long
    inputs: {input: [4099], min: {values: -0.5}, max: {values: 0.5}}
    backward: {upstream: {uniform: [0.5, 1.5]}}

  - name: non_finite
    inputs: {input: {shape: [67], special: [nan, inf, -inf]}, min: {values: -1}, max: {values: 1}}
    backward: false

  - name: non_finite_without_max
    inputs: {input: {shape: [67], special: [nan, inf, -inf]}, min: {values: -1}}
    backward: false

  - name: infinite_limits
    inputs: {input: {shape: [67], special: true}, min: {values: -inf}, max: {values: inf}}
    backward: false

  - name: integers
    dtypes: integers
    inputs: {input: [5, 67], min: {values: 3}, max: {values: 15}}

  - name: integer_limits
    dtypes: integers
    inputs: {input: {shape: [67], special: true}, min: {values: min+1}, max: {values: max-1}}

  - name: integers_across_the_range
    dtypes: [int64, uint64]
    inputs: {input: {shape: [259], randint: [min, max]}, min: {values: max/4}, max: {values: max/2}}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {input: $shape, min: {values: -0.7}, max: {values: 0.9}}

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [6, 17], layout: $layout}, min: {values: -0.7}, max: {values: 0.9}}

  - name: limit_is_not_a_scalar
    dtypes: [float32]
    inputs: {input: [3], min: [3]}
    raises: true
