# Rows of odd length, so that in a packed tensor every other one starts in the middle of a byte.
dtypes: [float8_e4m3fn, float8_e5m2, float8_e8m0fnu, float4_e2m1fn, int4, uint2]
cases:
  - {name: kept, op: Identity, inputs: [[3, 5, 7]]}
  - {name: reshaped, op: Reshape, inputs: [[3, 5, 7], {values: [7, -1]}]}
  - {name: nothing_reshaped, op: Reshape, attrs: {allowzero: 1}, inputs: [[3, 0], {values: [0, 7]}]}
  - {name: flattened, op: Flatten, attrs: {axis: 2}, inputs: [[3, 5, 7]]}
  - {name: squeezed, op: Squeeze, inputs: [[3, 1, 7], {values: [1]}]}
  - {name: unsqueezed, op: Unsqueeze, inputs: [[3, 7], {values: [1]}]}
  - {name: transposed, op: Transpose, attrs: {perm: [2, 0, 1]}, inputs: [[3, 5, 7]]}
  - {name: padded, op: Pad, inputs: [[3, 7], {values: [1, 1, 0, 3]}, {values: 1}]}
  - {name: reflected, op: Pad, attrs: {mode: reflect}, inputs: [[3, 7], {values: [1, 1, 0, 3]}]}
  - {name: measured, op: Shape, attrs: {start: 1, end: 2}, inputs: [[3, 5, 7]]}
  - {name: counted, op: Size, inputs: [[3, 5, 7]]}
  - {name: stated, op: Constant, attrs: {value: {values: [[1, 1, 1], [1, 1, max], [max, 1, 1]]}}}
  - {name: filled, op: ConstantOfShape, attrs: {value: {values: [1]}}, inputs: [{values: [3, 7]}]}
  - {name: joined, op: Concat, attrs: {axis: 1}, inputs: [[3, 5], [3, 7]]}
  - {name: cut, op: Slice, inputs: [[3, 7], {values: [1, 1]}, {values: [3, 6]}]}
  - {name: parted, op: Split, attrs: {axis: 1}, inputs: [[3, 7], {values: [3, 4]}]}
  - {name: widened, op: Expand, inputs: [[3, 1], {values: [3, 7]}]}
  - {name: repeated, op: Tile, inputs: [[3, 5], {values: [1, 3]}]}
  - {name: chosen, op: Where, inputs: [[3, 7], [3, 7], [7]]}
  - {name: picked, op: Gather, attrs: {axis: 1}, inputs: [[3, 7], {values: [6, 1, 1, 0, 3]}]}

  - name: cached
    op: TensorScatter
    dtypes: [float8_e4m3fn, float8_e5m2, int4]
    attrs: {axis: 1, mode: circular}
    inputs: [[2, 5, 1, 7], [2, 3, 1, 7], {values: [1, 4]}]

  - name: not_dropped
    op: Dropout
    dtypes: [float8_e4m3fn]
    inputs: [[3, 7]]

  - name: through_a_branch
    dtypes: [float8_e4m3fn, int4]
    inputs: {c: {shape: [], values: [false]}, a: [3, 7], b: [3, 7]}
    graph:
      - {op: If, in: [c], out: [y], attrs: {then_branch: {outputs: [a]}, else_branch: {outputs: [b]}}}

  - name: through_a_loop
    dtypes: [float8_e4m3fn, int4]
    inputs: {m: {shape: [], values: [3]}, a: [7], b: [7]}
    graph:
      - {op: Loop, in: [m, null, a, b], out: [y, z], attrs: {body: {inputs: [i, go, u, v], outputs: [go, v, u]}}}

  - name: through_a_scan
    dtypes: [float8_e4m3fn, int4]
    inputs: {first: [7], x: [7, 3]}
    graph:
      - op: Scan
        in: [first, x]
        out: [last, y]
        attrs:
          num_scan_inputs: 1
          scan_input_axes: [1]
          scan_input_directions: [1]
          scan_output_axes: [1]
          scan_output_directions: [1]
          body: {inputs: [before, item], outputs: [item, before]}
