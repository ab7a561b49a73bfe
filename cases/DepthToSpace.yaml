op: DepthToSpace
dtypes: [float32]
cases:
  - name: modes
    dtypes: all
    matrix: {mode: [DCR, CRD]}
    attrs: {blocksize: 2, mode: $mode}
    inputs: {input: [2, 12, 3, 5]}

  - name: shapes
    matrix: {mode: [null, CRD], blocksize: [1, 3], shape: [[1, 9, 1, 1], [1, 18, 2, 17], [0, 9, 2, 2], [1, 9, 0, 2]]}
    attrs: {blocksize: $blocksize, mode: $mode}
    inputs: {input: $shape}

  - name: edge_values
    dtypes: [floats, int64]
    attrs: {blocksize: 2, mode: CRD}
    inputs: {input: {shape: [1, 8, 3, 3], special: true}}

  - name: strided
    matrix: {layout: [strided, channels_last]}
    attrs: {blocksize: 2, mode: CRD}
    inputs: {input: {shape: [2, 8, 3, 5], layout: $layout}}

  - name: blocks_do_not_fit
    matrix: {blocksize: [2, 0]}
    attrs: {blocksize: $blocksize, mode: CRD}
    inputs: {input: [1, 6, 2, 2]}
    raises: true
