op: DynamicQuantizeLinear
cases:
  - name: ranges
    dtypes: floats
    matrix: {range: [[-1, 3], [-50, 0.5], [2, 7], [-7, -2]]}
    inputs: {x: {shape: [13, 17], uniform: $range}}

  - name: lengths
    matrix: {shape: [[], [1], [17], [33], [65], [4099]]}
    inputs: {x: $shape}

  - name: extreme_last
    inputs: {x: {shape: [67], sorted: true}}

  - name: all_zeros
    inputs: {x: {shape: [17], values: [0, -0.0]}}

  - name: all_equal
    matrix: {value: [0.7, -0.7]}
    inputs: {x: {shape: [17], values: [$value]}}

  - name: ties_go_to_even
    note: The scale is exactly 1, and the zero point is itself a tie.
    matrix: {low: [2.5, 3.5, 3]}
    inputs: {x: {shape: [35], values: [-$low, 255-$low, 0.5, 1.5, 2.5, -0.5, -1.5]}}

  - name: magnitudes
    matrix: {size: [1e-30, 1e-6, 1e30]}
    inputs: {x: {shape: [65], normal: [0, $size]}}

  - name: strided
    inputs: {x: {shape: [5, 7], layout: transposed}}
