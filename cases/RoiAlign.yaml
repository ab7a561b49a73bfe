op: RoiAlign
opset: 16
inputs:
  X: [2, 3, 9, 11]
  # A plain region, one under a pixel wide, one that leaves the image, and the whole image.
  rois: {shape: [4, 4], values: [1.25, 0.5, 8.5, 7.25, 3.5, 2.25, 3.75, 6, -3.25, 5.5, 4.5, 13.25, 0, 0, 11, 9]}
  batch_indices: {values: [1, 0, 1, 0]}
cases:
  - name: averages
    dtypes: floats
    matrix: {sampling_ratio: [0, 2], transformation: [half_pixel, output_half_pixel]}
    attrs: {output_height: 4, output_width: 5, sampling_ratio: $sampling_ratio, coordinate_transformation_mode: $transformation}

  - name: spatial_scale
    matrix: {version: [16, 22]}
    opset: $version
    dtypes: floats
    attrs: {output_height: 3, output_width: 2, spatial_scale: 0.3}

  - name: one_bin

  - name: maxima
    note: The largest of the interpolated samples.
    dtypes: floats
    attrs: {mode: max, output_height: 2, output_width: 3, sampling_ratio: 2}

  - name: opset_13
    opset: 13
    dtypes: [float32, float64]
    attrs: {output_height: 3, output_width: 2, sampling_ratio: 2, spatial_scale: 0.5}

  - name: long_sums
    dtypes: floats
    inputs:
      X: {shape: [1, 1, 64, 64], uniform: [10, 30]}
      rois: {shape: [1, 4], values: [0.25, 0.25, 63.5, 63.5]}
      batch_indices: {values: [0]}

  - name: pixels_read_often
    dtypes: floats
    attrs: {sampling_ratio: 64}
    inputs:
      X: {shape: [1, 1, 2, 2], uniform: [1, 2]}
      rois: {shape: [1, 4], values: [0.5, 0.5, 1.5, 1.5]}
      batch_indices: {values: [0]}

  - name: no_regions
    attrs: {output_height: 2, output_width: 2}
    inputs: {X: [1, 2, 4, 4], rois: [0, 4], batch_indices: {shape: [0]}}

  - name: batch_index_out_of_range
    raises: true
    inputs: {X: [1, 2, 4, 4], rois: {shape: [1, 4], values: [0, 0, 2, 2]}, batch_indices: {values: [1]}}

  - name: largest_of_an_empty_region
    weak: ONNX does not say what the largest of no samples is.
    dtypes: [float32]
    opset: 16
    attrs: {mode: max}
    inputs: {X: [1, 1, 3, 3], rois: {values: [[1, 1, 1, 1]]}, batch_indices: {values: [0]}}
    backward: false
