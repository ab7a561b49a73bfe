format: 1
known:
  - reason: With dilations and three spatial axes, Col2Im reads from the wrong place.
    example: float32 Col2Im with strides [1, 2, 1], dilations [2, 1, 1], pads [1, 0, 0, 0, 1, 1], on input of shape [1,
      12, 36], image_shape = [4, 5, 5], block_shape = [2, 2, 3], gives 0 in output; the right value is 1.
    kind: fault
    versions: ["1.19.2"]
    op: Col2Im
    case: three_axes
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 6.9
    witness:
      op: Col2Im
      attrs: {strides: [1, 2, 1], dilations: [2, 1, 1], pads: [1, 0, 0, 0, 1, 1]}
      dtypes: [float32]
      inputs:
        input: {shape: [1, 12, 36], values: [1.0]}
        image_shape: {values: [4, 5, 5]}
        block_shape: {values: [2, 2, 3]}
      backward: false
    gives: 0.0

  - reason: ConvTranspose reads outside its buffer for the part that `output_padding` adds, if that is within the
      dilation.
    example: float32 ConvTranspose with dilations [2, 2], output_padding [1, 1], on X of shape [1, 2, 3, 3], W of shape
      [2, 2, 2, 2], gives 17 in Y; the right value is 0.
    kind: fault
    versions: ["1.19.2"]
    depends_on_processor: true
    op: ConvTranspose
    case: output_padding_within_dilation
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 14.0
    witness:
      op: ConvTranspose
      attrs: {dilations: [2, 2], output_padding: [1, 1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 3, 3], values: [1.0, 2.0, 3.0, 4.0, 5.0]}
        W: {shape: [2, 2, 2, 2], values: [1.0, -1.0, 2.0]}
      backward: false
