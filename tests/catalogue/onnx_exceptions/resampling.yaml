test_roialign_mode_max: >-
  "the value of the sampled locations are computed directly through bilinear interpolation". The test takes the
  largest of a sample's four weighted pixels in place of their sum.
