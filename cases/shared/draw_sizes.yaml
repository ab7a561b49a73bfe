# Axes that are longer than a 16-bit index can count.
opset: 21
dtypes: [float32]
cases:
  - name: long_like
    matrix: {op: [Bernoulli, RandomNormalLike, RandomUniformLike]}
    op: $op
    inputs: {input: [65539]}

  - name: many_classes
    op: Multinomial
    attrs: {sample_size: 4099, seed: 3}
    inputs: {input: [1, 65539]}
