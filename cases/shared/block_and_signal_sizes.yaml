# Quantisers, packing, transforms and the operators of recent models, on whole tiles and with an axis past 65,536.
matrix: [{rows: 64, n: 128}, {rows: 65537, n: 2}, {rows: 1, n: 65568}]
cases:
  - {name: abs_max, op: QuantizeAbsMax, attrs: {block_shape: [1, 0]}, inputs: [[$rows, $n]]}
  - {name: mx, op: QuantizeMX, matrix: &blocks [{rows: 128, n: 128}, {rows: 1, n: 65568}], inputs: [[$rows, $n]]}
  - {name: nvfp4, op: QuantizeNVFP4, matrix: *blocks, attrs: {least_scale: 0.015625}, inputs: [[$rows, $n]]}
  - {name: bits, op: BitCast, attrs: {to: int32}, inputs: [[$rows, $n]]}
  - {name: pack, op: Pack, dtypes: [uint8], attrs: {bits: 4}, inputs: [{shape: [$rows, $n], randint: [0, 16]}]}
  - {name: unpack, op: Unpack, dtypes: [uint8], attrs: {bits: 4}, inputs: [[$rows, $n // 2], {values: $n}]}

  - name: gguf
    op: DequantizePacked
    matrix: [{rows: 64, n: 128}, {rows: 1, n: 131072}]
    attrs: {format: "gguf:q4_0", shape: [$rows, $n]}
    inputs: [{shape: [$rows * $n // 32 * 18], randint: [0, 120]}]

  - name: scaled_product
    op: ScaledMatMul
    dtypes: [float8_e4m3fn]
    matrix: [{m: 128, k: 128, n: 32}, {m: 65537, k: 2, n: 1}, {m: 1, k: 65568, n: 2}, {m: 1, k: 2, n: 65568}]
    inputs: [[$m, $k], [$k, $n], {shape: [], dtype: float32}, {shape: [], dtype: float32}]

  - name: experts
    op: GroupedMatMul
    matrix: [{rows: 64, n: 32}, {rows: 65537, n: 1}]
    inputs: [[$rows, $n], [3, $n, $n], {shape: [$rows, 1], randint: [0, 3]}]

  - name: causal_convolution
    op: CausalConvWithState
    inputs: [[1, $rows, $n], [$rows, 1, 2]]

  - name: linear_attention
    op: LinearAttention
    matrix: [{rows: 2, n: 32}, {rows: 65537, n: 1}]
    attrs: {q_num_heads: 1, kv_num_heads: 1, update_rule: linear}
    inputs: [[$rows, 2, $n], [$rows, 2, $n], [$rows, 2, $n]]

  - name: transform
    op: DFT
    matrix: [{rows: 64, n: 128}, {rows: 65537, n: 2}]
    inputs: [[$rows, $n, 1]]

  - name: frames
    op: STFT
    matrix: [{rows: 2, n: 1024}, {rows: 1, n: 65568}]
    inputs: {signal: [$rows, $n, 1], frame_step: {values: 32}, window: [32]}

  - name: windows
    op: $op
    matrix: {op: [BlackmanWindow, HammingWindow, HannWindow]}
    inputs: [{values: 65537, dtype: int64}]

  - name: mel_filters
    op: MelWeightMatrix
    matrix: null
    inputs: [{values: 3, dtype: int64}, {values: 131074}, {values: 16000}, {values: 20, dtype: float32}, {values: 7600}]

  - name: boxes
    op: NonMaxSuppression
    matrix: null
    inputs:
      boxes: [1, 65537, 4]
      scores: {shape: [1, 1, 65537], linspace: [0, 1]}
      max_output_boxes_per_class: {values: [3]}
      iou_threshold: {values: [0]}

  - name: regions
    op: MaxRoiPool
    opset: 21
    matrix: null
    attrs: {pooled_shape: [1, 2]}
    inputs: [[1, 1, 1, 65539], {values: [[0, 65531, 0, 65538, 0], [0, 0, 0, 3, 0]]}]
