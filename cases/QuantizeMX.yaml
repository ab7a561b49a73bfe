op: QuantizeMX
dtypes: floats
cases:
  - name: formats
    matrix:
      to: [float8_e4m3fn, float8_e5m2, float6_e2m3fn, float6_e3m2fn, float4_e2m1fn]
      scaling: [floor, rceil]
    attrs: {to: $to, scaling: $scaling}
    inputs: {x: [9, 128]}

  - name: peaks_beside_a_power_of_two
    note: A scale that comes from a rounded logarithm is wrong just below one, and saturation shows just above.
    dtypes: [bfloat16, float32]
    matrix: {to: [float8_e4m3fn, float4_e2m1fn], peak: [1024, 1024-512*eps, -1024-1024*eps]}
    attrs: {to: $to}
    inputs: {x: {shape: [3, 32], uniform: [-1000, 1000], fill: {value: $peak, from: [31]}}}

  - name: ties
    dtypes: [bfloat16, float32]
    attrs: {to: float4_e2m1fn}
    inputs: {x: {shape: [2, 64], values: [6, 0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5, -0.25, -0.75, -2.5, -5, 7]}}

  - name: magnitudes
    dtypes: [bfloat16, float32]
    matrix: {size: [1e-30, 1e30]}
    inputs: {x: {shape: [3, 64], normal: [0, $size]}}

  - name: block_of_zeros
    inputs: {x: {shape: [3, 96], fill: {value: 0, from: [32], to: [64]}}}

  - name: other_blocks
    attrs: {axis: 0, block_size: 16}
    inputs: {x: [35, 6]}
