op: AffineGrid
cases:
  - name: images
    dtypes: floats
    matrix: {align: [0, 1]}
    attrs: {align_corners: $align}
    inputs: {theta: [2, 2, 3], size: {values: [2, 3, 7, 17]}}

  - name: volumes
    dtypes: floats
    matrix: {align: [0, 1]}
    attrs: {align_corners: $align}
    inputs: {theta: [17, 3, 4], size: {values: [17, 1, 2, 3, 4], const: true}}

  - name: long_sums
    dtypes: floats
    inputs: {theta: [1, 2, 3], size: {values: [1, 1, 64, 65]}}
    backward: {upstream: {uniform: [1, 2]}}

  - name: one_pixel_wide
    matrix: {size: [[2, 1, 1, 5], [2, 1, 5, 1], [2, 1, 1, 1]]}
    inputs: {theta: [2, 2, 3], size: {values: $size}}

  - name: identity
    inputs: {theta: {shape: [1, 2, 3], values: [1, 0, 0, 0, 1, 0]}, size: {values: [1, 1, 2, 4]}}
    expect:
      grid:
        shape: [1, 2, 4, 2]
        values: [-0.75, -0.5, -0.25, -0.5, 0.25, -0.5, 0.75, -0.5, -0.75, 0.5, -0.25, 0.5, 0.25, 0.5, 0.75, 0.5]

  - name: not_finite
    inputs:
      theta: {shape: [2, 2, 3], values: [.nan, 1, 2, 1, 2, 3, 1, 2, .inf, 1, -.inf, 3]}
      size: {values: [2, 1, 2, 4]}

  - name: transposed
    inputs: {theta: {shape: [3, 2, 3], layout: transposed}, size: {values: [3, 1, 4, 5]}}

  - name: invalid
    raises: true
    matrix: {theta: [[2, 3, 3], [2, 2, 2], [2, 3, 4]]}
    inputs: {theta: $theta, size: {values: [2, 1, 4, 5]}}
