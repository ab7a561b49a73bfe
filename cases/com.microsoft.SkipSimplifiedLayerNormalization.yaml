op: com.microsoft.SkipSimplifiedLayerNormalization
dtypes: floats
cases:
  - name: ordinary
    matrix: {biased: [false, true], n: [17, 384]}
    inputs:
      input: [2, 3, $n]
      skip: [2, 3, $n]
      gamma: {shape: [$n], const: true}
      bias: {shape: [$n], const: true, when: $biased}
    outputs: [output, input_skip_bias_sum]

  - name: matrix_with_an_epsilon
    attrs: {epsilon: 0.25}
    inputs: [[3, 17], [3, 17], [17]]
