test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True: >-
  count_include_pad is "whether include pad pixels", and pads "defaults to 0". The test sets no pads, yet counts
  the places where ceil_mode's last window hangs over the edge.
