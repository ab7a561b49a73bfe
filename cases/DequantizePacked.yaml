op: DequantizePacked
cases:
  - name: formats
    note: Random bytes reach every field. Now and then they make a scale infinite, or NaN.
    dtypes: [float32, bfloat16]
    matrix:
      - {format: q4_0, elements: 32, bytes: 18}
      - {format: q4_1, elements: 32, bytes: 20}
      - {format: q5_0, elements: 32, bytes: 22}
      - {format: q5_1, elements: 32, bytes: 24}
      - {format: q8_0, elements: 32, bytes: 34}
      - {format: q8_1, elements: 32, bytes: 36}
      - {format: q2_k, elements: 256, bytes: 84}
      - {format: q3_k, elements: 256, bytes: 110}
      - {format: q4_k, elements: 256, bytes: 144}
      - {format: q5_k, elements: 256, bytes: 176}
      - {format: q6_k, elements: 256, bytes: 210}
      - {format: q8_k, elements: 256, bytes: 292}
      - {format: iq2_xxs, elements: 256, bytes: 66}
      - {format: iq2_xs, elements: 256, bytes: 74}
      - {format: iq2_s, elements: 256, bytes: 82}
      - {format: iq3_xxs, elements: 256, bytes: 98}
      - {format: iq3_s, elements: 256, bytes: 110}
      - {format: iq1_s, elements: 256, bytes: 50}
      - {format: iq1_m, elements: 256, bytes: 56}
      - {format: iq4_nl, elements: 32, bytes: 18}
      - {format: iq4_xs, elements: 256, bytes: 136}
      - {format: tq1_0, elements: 256, bytes: 54}
      - {format: tq2_0, elements: 256, bytes: 66}
      - {format: mxfp4, elements: 32, bytes: 17}
      - {format: nvfp4, elements: 64, bytes: 36}
      - {format: q1_0, elements: 128, bytes: 18}
      - {format: q2_0, elements: 64, bytes: 18}
    attrs: {format: "gguf:$format", shape: [3, 3*$elements], output_dtype: $dtype}
    inputs: {x: [9*$bytes]}

  - name: small_scales
    dtypes: floats
    attrs: {format: "gguf:q4_k", shape: [1024], output_dtype: $dtype}
    inputs: {x: {shape: [576], randint: [0, 48]}}

  - name: empty
    attrs: {format: "gguf:q4_0", shape: [0, 32]}
    inputs: {x: [0]}

  - name: a_byte_is_missing
    attrs: {format: "gguf:q4_0", shape: [32]}
    inputs: {x: [17]}
    raises: true
