op: DFT
dtypes: floats
cases:
  - name: lengths
    note: A power of two, a product of small primes and a large prime each have their own algorithm.
    matrix: {n: [1, 16, 60, 67], parts: [1, 2], inverse: [0, 1]}
    dtypes: [float32]
    attrs: {inverse: $inverse}
    inputs: {input: [3, $n, $parts]}

  - name: complex
    matrix: {inverse: [0, 1]}
    attrs: {inverse: $inverse}
    inputs: {input: [3, 32, 2]}

  - name: real_to_half
    matrix: {n: [16, 17]}
    attrs: {onesided: 1}
    inputs: {input: [3, $n, 1]}

  - name: half_to_real
    dtypes: [float32, float64]
    matrix: {length: [null, 17, 12, 24]}
    attrs: {onesided: 1, inverse: 1}
    inputs: {input: [3, 9, 2], dft_length: {values: $length, when: $length}}

  - name: cut_or_padded
    dtypes: [float32, float64]
    matrix: {length: [8, 21], axis: [0, -2]}
    inputs: {input: [13, 2, 11, 2], dft_length: {values: $length}, axis: {values: $axis}}

  - name: long
    note: Angles that are not reduced before they are rounded go wrong in the high bins.
    dtypes: [float32, float64]
    matrix: {n: [4096, 1031]}
    inputs: {input: {shape: [1, $n, 1], normal: [0.5, 1]}}

  - name: impulse
    dtypes: [float32]
    inputs: {input: {shape: [1, 24, 1], values: [0], fill: {value: 1, from: [5, 0], to: [6, 1]}}}

  - name: axis_as_an_attribute
    opset: 17
    matrix: [{axis: 2, inverse: 1, onesided: 0}, {axis: null, inverse: 0, onesided: 1}]
    attrs: {axis: $axis, inverse: $inverse, onesided: $onesided}
    inputs: {input: [2, 8, 6, 1]}

  - name: sums_overflow_before_they_are_divided
    weak: Either order is right, so any result is.
    dtypes: [float32]
    attrs: {inverse: 1}
    inputs: {input: {shape: [1, 2, 1], values: [3e38]}}
    backward: false
