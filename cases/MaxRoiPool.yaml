op: MaxRoiPool
dtypes: floats
opset: 21  # the next differs only by bfloat16, and few runtimes have it
cases:
  - name: regions
    matrix: {scale: [null, 0.5]}
    attrs: {pooled_shape: [2, 4], spatial_scale: $scale}
    inputs:
      X: [2, 3, 11, 13]
      rois: {values: [[0, 0, 0, 12, 10], [1, 2, 3, 9, 8], [1, 1.4, 0.6, 6.5, 4.5], [0, 5, 5, 5, 5]]}

  - name: past_the_edges
    note: A bin that holds no pixel gives 0, even where all pixels are negative.
    dtypes: [float32]
    attrs: {pooled_shape: [4, 4]}
    inputs:
      X: {shape: [1, 2, 6, 7], uniform: [-3, -1]}
      rois: {values: [[0, -4, -4, 3, 3], [0, 4, 3, 19, 10], [0, 5, 4, 2, 1]]}

  - name: uneven_bins
    dtypes: [float32]
    attrs: {pooled_shape: [7, 3]}
    inputs: {X: [1, 2, 33, 17], rois: {values: [[0, 0, 0, 6, 28], [0, 1, 2, 16, 30]]}}

  - name: many_regions_share_their_pixels
    note: Each pixel's gradient is a long sum of one sign.
    attrs: {pooled_shape: [2, 2]}
    inputs: {X: [1, 64, 2, 2], rois: {shape: [300, 5], values: [0, 0, 0, 1, 1]}}
    backward: {upstream: {uniform: [0.5, 2]}}
