op: Shape
cases:
  - name: whole
    dtypes: all
    inputs: {data: [2, 3, 17]}

  - name: middle
    dtypes: all
    attrs: {start: 1, end: -1}
    inputs: {data: [2, 3, 4, 5]}

  - name: clamping
    matrix: {start: [null, -9, -1, 2, 9], end: [null, -9, 0, 2, 9]}
    attrs: {start: $start, end: $end}
    inputs: {data: [2, 3, 4]}

  - name: degenerate
    matrix: {shape: [[], [0], [3, 0, 5000000]]}
    inputs: {data: $shape}

  - name: strided
    inputs: {data: {shape: [2, 3], layout: transposed}}
