op: QuantizeNVFP4
dtypes: floats
cases:
  - name: one_level
    matrix: &floors {least: [null, 0.015625]}
    attrs: &floor {least_scale: $least}
    inputs: {x: [9, 96]}

  - name: two_levels
    matrix: *floors
    attrs: *floor
    inputs: {x: [9, 96], tensor_scale: []}

  - name: scales_saturate
    matrix: *floors
    attrs: *floor
    inputs: {x: {shape: [5, 48], normal: [0, 2000]}}

  - name: small_scales
    matrix: *floors
    attrs: *floor
    inputs: {x: {shape: [5, 48], normal: [0, 0.04]}}

  - name: along_columns
    attrs: {axis: 0}
    inputs: {x: [35, 6]}
