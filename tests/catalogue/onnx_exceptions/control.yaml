test_loop11: Its body has an Unsqueeze of opset 11, a meaning that is not implemented.
test_scan_sum: Scan at opset 8 has a batch axis, a meaning that is not implemented.
test_affine_grid_2d_expanded: &range >-
  Range's start is a "scalar", and the function body gives it a vector of one element.
test_affine_grid_2d_align_corners_expanded: *range
test_affine_grid_3d_expanded: *range
test_affine_grid_3d_align_corners_expanded: *range
