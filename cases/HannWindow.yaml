op: HannWindow
cases:
  - name: sizes
    dtypes: floats
    matrix: {size: [17, 400], periodic: [1, 0]}
    attrs: {output_datatype: $dtype, periodic: $periodic}
    inputs: {size: {values: $size, dtype: int64}}

  - name: integers
    dtypes: integers
    matrix: [{size: 8, periodic: 1}, {size: 9, periodic: 0}]
    attrs: {output_datatype: $dtype, periodic: $periodic}
    inputs: {size: {values: $size, dtype: int32}}
