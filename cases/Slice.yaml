op: Slice
dtypes: [float32, int64]
cases:
  - name: plain
    dtypes: all
    inputs: {data: [5, 35], starts: {values: [1, 1]}, ends: {values: [4, -1]}}

  - name: steps_and_axes
    dtypes: [floats, int8]
    matrix: {index: [int64, int32]}
    inputs:
      data: [5, 4, 33]
      starts: {values: [-2, 0], dtype: $index}
      ends: {values: [2, 5], dtype: $index}
      axes: {values: [-1, 0], dtype: $index}
      steps: {values: [-3, 2], dtype: $index}

  - name: clamping
    dtypes: [float32]
    matrix:
      - {start: -100, end: 100, step: 1}
      - {start: 2, end: max, step: 2}
      - {start: min, end: -1, step: 3}
      - {start: 7, end: 9, step: 1}
      - {start: 4, end: 2, step: 1}
      - {start: 1, end: 7, step: 100}
      - {start: -1, end: min, step: -1}
      - {start: max, end: -100, step: -2}
      - {start: 5, end: -1, step: -1}
      - {start: 5, end: 0, step: -1}
      - {start: 2, end: 4, step: -1}
      - {start: -100, end: -100, step: -1}
      - {start: 5, end: max, step: -1}
      - {start: 1, end: 7, step: max}
      - {start: 5, end: min, step: -max}
    inputs:
      data: [2, 7]
      starts: {values: [$start]}
      ends: {values: [$end]}
      axes: {values: [1]}
      steps: {values: [$step]}

  - name: constant_bounds
    matrix: {index: [int64, int32], step: [1, 2]}
    inputs:
      data: [6, 5]
      starts: {values: [0], dtype: $index, const: true}
      ends: {values: [max], dtype: $index, const: true}
      steps: {values: [$step], dtype: $index, const: true}

  - name: every_axis_reversed
    inputs:
      data: [3, 4, 17]
      starts: {values: [-1, -1, -1]}
      ends: {values: [min, min, min]}
      steps: {values: [-1, -1, -1]}

  - name: empty
    matrix: {step: [1, -1]}
    inputs: {data: [0, 3], starts: {values: [0]}, ends: {values: [-5]}, steps: {values: [$step]}}

  - name: edge_values
    dtypes: [floats, int64, uint64]
    inputs: {data: {shape: [5, 17], special: true}, starts: {values: [1]}, ends: {values: [5]}}

  - name: strided
    matrix: {layout: [transposed, strided]}
    inputs: {data: {shape: [5, 7], layout: $layout}, starts: {values: [1, 2]}, ends: {values: [4, 6]}}

  - name: is_a_view
    inputs:
      data: [6, 5]
      starts: {values: [1], const: true}
      ends: {values: [6], const: true}
      steps: {values: [2], const: true}
    aliases: {output: data}
    backward: false

  - name: invalid
    dtypes: [float32]
    matrix:
      - {axis: 0, step: 0}
      - {axis: 2, step: 1}
    inputs:
      data: [3, 4]
      starts: {values: [0]}
      ends: {values: [2]}
      axes: {values: [$axis]}
      steps: {values: [$step]}
    raises: true
