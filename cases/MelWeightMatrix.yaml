op: MelWeightMatrix
attrs: {output_datatype: $dtype}
inputs:
  num_mel_bins: {values: $bands, dtype: int64}
  dft_length: {values: $length}
  sample_rate: {values: 16000}
  lower_edge_hertz: {values: $low, dtype: float32}
  upper_edge_hertz: {values: $high}
cases:
  - name: speech
    dtypes: floats
    matrix:
      - {bands: 40, length: 512, low: 0, high: 8000}
      - {bands: 13, length: 255, low: 125, high: 7600}
      - {bands: 2, length: 2048, low: 20, high: 8000}

  - name: more_bands_than_bins
    dtypes: [floats, integers]
    matrix: [{bands: 20, length: 16, low: 20, high: 4000}]

  - name: narrower_than_its_edges
    dtypes: [float32]
    attrs: {output_datatype: float16}
    matrix: [{bands: 3, length: 64, low: 20, high: 8000}]
