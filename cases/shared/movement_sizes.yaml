# Operators that move or pick elements, on whole tiles and with over 65,536 along each axis.
matrix: [{rows: 64, n: 128}, {rows: 65537, n: 2}, {rows: 2, n: 65537}]
cases:
  - {name: transpose, op: Transpose, inputs: [[$rows, $n]]}
  - {name: flatten, op: Flatten, inputs: [[$rows, 1, $n]]}
  - {name: squeeze, op: Squeeze, inputs: [[$rows, 1, $n]]}
  - {name: unsqueeze, op: Unsqueeze, inputs: [[$rows, $n], {values: [1]}]}
  - {name: reshape, op: Reshape, inputs: [[$rows, $n], {values: [$n, $rows]}]}
  - {name: triangle, op: Trilu, inputs: [[$rows, $n]]}
  - {name: eye, op: EyeLike, inputs: [[$rows, $n]]}
  - {name: concat, op: Concat, attrs: {axis: 1}, inputs: [[$rows, $n], [$rows, 1]]}
  - {name: split, op: Split, attrs: {axis: 1}, inputs: [[$rows, $n], {values: [1, $n - 1]}]}
  - {name: slice, op: Slice, inputs: [[$rows, $n], {values: [0, 1]}, {values: [$rows, $n]}]}
  - {name: pad, op: Pad, inputs: [[$rows, $n], {values: [1, 0, 0, 1]}]}
  - {name: crop, op: CenterCropPad, inputs: [[$rows, $n], {values: [$rows + 1, $n - 1]}]}
  - {name: expand, op: Expand, inputs: [[$rows, 1], {values: [$rows, $n]}]}
  - {name: tile, op: Tile, inputs: [[1, $n], {values: [$rows, 1]}]}
  - {name: gather, op: Gather, inputs: [[$rows, $n], {shape: [$rows], randint: [0, $rows]}]}
  - {name: gather_last, op: Gather, inputs: [[$rows, $n], {values: [$rows - 1, 0]}]}
  - {name: gather_elements, op: GatherElements, inputs: [[$rows, $n], {shape: [$rows, $n], randint: [0, $rows]}]}
  - {name: gather_nd, op: GatherND, inputs: [[$rows, $n], {shape: [$rows, 1], randint: [0, $rows]}]}
  - {name: compress, op: Compress, attrs: {axis: 0}, inputs: [[$rows, $n], {shape: [$rows], fill: {value: 1, from: [-1]}}]}
  - {name: non_zero, op: NonZero, inputs: [{shape: [$rows, $n], randint: [0, 3]}]}
  - {name: unique, op: Unique, inputs: [{shape: [$rows, $n], randint: [0, 100000]}]}
  - {name: one_hot, op: OneHot, inputs: [{shape: [$rows], randint: [0, $n]}, {values: $n, dtype: int64}, {values: [-1, 2]}], backward: false}
  - {name: filled, op: ConstantOfShape, attrs: {value: {values: [1.5]}}, inputs: [{values: [$rows, $n]}]}
  - {name: range, op: Range, inputs: [{values: 1}, {values: $rows * $n}, {values: 1}], matrix: [{rows: 65539, n: 1}], backward: false}

  - name: scatter_elements
    op: ScatterElements
    attrs: {reduction: add}
    inputs: [[$rows, $n], {shape: [$rows, $n], randint: [0, $rows]}, [$rows, $n]]

  - name: scatter_nd
    op: ScatterND
    attrs: {reduction: add}
    inputs: [[$rows, $n], {shape: [$rows, 1], randint: [0, $rows]}, [$rows, $n]]

  - name: cache
    op: TensorScatter
    inputs: [[$rows, $n, 1], [$rows, 1, 1], {shape: [$rows], values: [$n - 1, 0]}]

  - name: reverse
    op: ReverseSequence
    inputs: [[$rows, $n], {shape: [$n], values: [$rows, $rows - 1]}]

  - name: depth_to_space
    op: DepthToSpace
    attrs: {blocksize: 2}
    matrix: &planes [{rows: 32, n: 32}, {rows: 65537, n: 1}, {rows: 1, n: 65537}]
    inputs: [[$rows, 4, 1, $n]]

  - name: space_to_depth
    op: SpaceToDepth
    attrs: {blocksize: 2}
    matrix: *planes
    inputs: [[$rows, 1, 2, 2 * $n]]

  - name: resize
    op: Resize
    matrix: *planes
    inputs: {X: [$rows, 1, 1, $n], scales: {values: [1, 1, 1, 2]}}

  - name: columns_to_image
    op: Col2Im
    matrix: *planes
    inputs: [[$rows, 2, $n], {values: [1, $n + 1]}, {values: [1, 2]}]

  - name: sample
    op: GridSample
    matrix: [{rows: 32, n: 32}, {rows: 2051, n: 1}]
    inputs: [[$rows, 1, 2, 2], [$rows, 1, $n, 2]]
