op: SpaceToDepth
dtypes: [float32]
cases:
  - name: plain
    dtypes: all
    attrs: {blocksize: 2}
    inputs: {input: [2, 3, 6, 10]}

  - name: channel_first
    opset: 28
    dtypes: all
    attrs: {blocksize: 2, mode: CRD}
    inputs: {input: [2, 3, 6, 10]}

  - name: shapes
    opset: 28
    matrix: {mode: [DCR, CRD], blocksize: [1, 3], shape: [[1, 1, 3, 3], [1, 2, 6, 33], [0, 2, 3, 3]]}
    attrs: {blocksize: $blocksize, mode: $mode}
    inputs: {input: $shape}

  - name: edge_values
    dtypes: [floats, int64]
    attrs: {blocksize: 2}
    inputs: {input: {shape: [1, 2, 6, 6], special: true}}

  - name: strided
    opset: 28
    matrix: {layout: [strided, channels_last]}
    attrs: {blocksize: 2, mode: CRD}
    inputs: {input: {shape: [2, 3, 4, 6], layout: $layout}}

  - name: blocks_do_not_fit
    matrix: {blocksize: [2, 0]}
    attrs: {blocksize: $blocksize}
    inputs: {input: [1, 2, 4, 5]}
    raises: true
