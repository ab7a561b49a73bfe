op: Pack
dtypes: [uint8, uint32]
cases:
  - name: widths
    matrix: [{bits: 1, top: 2}, {bits: 3, top: 8}, {bits: 4, top: 16}, {bits: 5, top: 32}, {bits: 8, top: 256}]
    attrs: {bits: $bits, output_type: $dtype}
    inputs: {X: {shape: [3, 67], randint: [0, $top]}}

  - name: groups
    matrix: [{radix: 3, size: 5}, {radix: 5, size: 3}, {radix: 3, size: 39}]
    attrs: {radix: $radix, group_size: $size, output_type: $dtype, axis: 0}
    inputs: {X: {shape: [83, 3], randint: [0, $radix]}}

  - name: empty
    matrix: {shape: [[0, 5], [5, 0]]}
    attrs: {bits: 3, output_type: $dtype}
    inputs: {X: $shape}

  - name: both_spellings
    dtypes: [uint8]
    attrs: {bits: 2, radix: 4, group_size: 1}
    inputs: {X: [8]}
    raises: true

  - name: bytes_into_words
    dtypes: [uint8]
    attrs: {bits: 4, output_type: uint32}
    inputs: {X: {shape: [3, 67], randint: [0, 16]}}
