op: HammingWindow
cases:
  - name: sizes
    dtypes: floats
    matrix: {size: [17, 400], periodic: [1, 0]}
    attrs: {output_datatype: $dtype, periodic: $periodic}
    inputs: {size: {values: $size, dtype: int64}}

  - name: integers
    weak: Every value is cut to 0, but for a peak of 1 that rounding may take just below.
    dtypes: integers
    attrs: {output_datatype: $dtype}
    inputs: {size: {values: 8, dtype: int32}}

  - name: coefficients
    opset: 29
    dtypes: [floats, integers]
    matrix: {periodic: [1, 0]}
    attrs: {output_datatype: $dtype, alpha: 60.5, beta: 40.25, periodic: $periodic}
    inputs: {size: {values: 67, dtype: int64}}
