op: Dropout
dtypes: floats
cases:
  - name: ordinary
    inputs: {data: [5, 67]}

  - name: ratio_is_ignored_at_inference
    matrix: {flag: [false, true]}
    attrs: {seed: 7}
    inputs: {data: [5, 67], ratio: {values: 0.75}, training_mode: {values: 0, when: $flag}}
    outputs: [output, mask]

  - name: training_with_ratio_zero
    inputs: {data: [5, 67], ratio: {values: 0}, training_mode: {values: 1}}
    outputs: [output, mask]

  - name: training
    matrix: {ratio: [0.125, 0.75]}
    inputs: {data: [65, 131], ratio: {values: $ratio}, training_mode: {values: 1}}
    outputs: [output, mask]

  - name: training_without_the_mask
    attrs: {seed: 7}
    inputs: {data: {shape: [65, 131], values: [1.5, -2, 0, 0.25, 3]}, training_mode: {values: 1}}

  - name: training_on_edge_values
    dtypes: [float32]
    inputs: {data: {shape: [65, 131], special: true}, ratio: {values: 0.25}, training_mode: {values: 1}}
    backward: false

  - name: ratio_as_an_attribute
    opset: 10
    dtypes: [float32, float64]
    attrs: {ratio: 0.75}
    inputs: {data: [67]}

  - name: edge_values
    inputs: {data: {shape: [67], special: true}}

  - name: shapes
    dtypes: [float32]
    matrix: {shape: [[], [0, 3], [17], [33], [1, 65, 1]]}
    inputs: {data: $shape}
    outputs: [output, mask]

  - name: any_strides
    dtypes: [float32]
    matrix: {layout: [transposed, strided]}
    inputs: {data: {shape: [6, 17], layout: $layout}}
