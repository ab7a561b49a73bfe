op: com.microsoft.SkipLayerNormalization
dtypes: floats
cases:
  - name: ordinary
    matrix: {biased: [false, true], n: [17, 384]}
    inputs:
      input: [2, 3, $n]
      skip: [2, 3, $n]
      gamma: {shape: [$n], const: true}
      beta: {shape: [$n], const: true, when: $biased}
      bias: {shape: [$n], const: true, when: $biased}
    outputs: [output, input_skip_bias_sum]

  - name: skip_is_shared_by_the_batch
    matrix: {skip: [[3, 17], [1, 3, 17]]}
    attrs: {epsilon: 0.25}
    inputs: [[2, 3, 17], $skip, [17], [17]]

  - name: large_mean
    dtypes: [float32]
    inputs: [{shape: [1, 3, 64], normal: [300, 1]}, [1, 3, 64], [64], [64]]
