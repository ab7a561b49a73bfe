op: Size
cases:
  - name: plain
    dtypes: all
    inputs: {data: [2, 3, 17]}

  - name: degenerate
    matrix: {shape: [[], [1], [0], [3, 0, 5]]}
    inputs: {data: $shape}

  - name: strided
    inputs: {data: {shape: [2, 3], layout: strided}}
