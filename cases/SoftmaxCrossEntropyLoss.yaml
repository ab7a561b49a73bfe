op: SoftmaxCrossEntropyLoss
cases:
  - name: reductions
    dtypes: floats
    matrix: {reduction: [none, sum, mean], weighted: [false, true]}
    attrs: {reduction: $reduction}
    inputs:
      scores: [210, 5]
      labels: {shape: [210], randint: [0, 5]}
      weights: {shape: [5], when: $weighted}

  - name: ignored_class
    dtypes: floats
    matrix:
      - {reduction: none, weighted: true}
      - {reduction: mean, weighted: true}
      - {reduction: mean, weighted: false}
    attrs: {reduction: $reduction, ignore_index: 2}
    inputs:
      scores: [4, 5, 3, 6]
      labels: {shape: [4, 3, 6], randint: [0, 5]}
      weights: {shape: [5], when: $weighted}

  - name: ignored_label_outside_the_classes
    matrix: {index: [-100, -1, 4]}
    attrs: {ignore_index: $index}
    inputs: {scores: [9, 4], labels: {shape: [9], values: [0, $index, 3, 1]}, weights: [4]}

  - name: all_ignored
    matrix: {reduction: [none, sum]}
    attrs: {reduction: $reduction, ignore_index: 1}
    inputs: {scores: [3, 4], labels: {shape: [3], values: [1]}}

  - name: int32_labels
    inputs: {scores: [4, 5, 3], labels: {shape: [4, 3], dtype: int32, randint: [0, 5]}}

  - name: log_probabilities
    dtypes: floats
    inputs: {scores: [4, 5, 17], labels: {shape: [4, 17], randint: [0, 5]}, weights: [5]}
    outputs: [output, log_prob]

  - name: class_counts
    matrix: {classes: [1, 17, 33, 65]}
    attrs: {reduction: none}
    inputs: {scores: [6, $classes], labels: {shape: [6], randint: [0, $classes]}}

  - name: many_samples
    dtypes: floats
    inputs: {scores: [4099, 3], labels: {shape: [4099], randint: [0, 3]}, weights: [3]}

  - name: many_classes
    dtypes: floats
    inputs: {scores: [3, 4099], labels: {shape: [3], randint: [0, 4099]}}

  - name: sum_past_float16
    note: The mean fits, though the sum does not.
    dtypes: [float16]
    inputs: {scores: {shape: [3000, 2], normal: [0, 100]}, labels: {shape: [3000], randint: [0, 2]}}

  - name: needs_a_shift
    dtypes: floats
    matrix: {mean: [-1000, 1000]}
    attrs: {reduction: none}
    inputs: {scores: {shape: [6, 17], normal: [$mean, 4]}, labels: {shape: [6], randint: [0, 17]}}

  - name: confidently_wrong
    note: The probability is below every dtype's range, but its logarithm is not.
    dtypes: floats
    attrs: {reduction: none}
    inputs: {scores: {values: [[900, 0, -900], [-200, 200, 0]]}, labels: {values: [2, 0]}}

  - name: masked_classes
    note: Multiplying by a one-hot row gives NaN.
    dtypes: [float16, float32]
    inputs: {scores: {values: [[-1, -inf, -2], [-inf, -0.5, -3]]}, labels: {values: [0, 2]}}

  - name: ignored_sample_is_not_finite
    attrs: {ignore_index: 1}
    inputs:
      scores: {values: [[-1, -3, -2], [nan, -inf, nan]]}
      labels: {values: [0, 1]}
      weights: [3]
    backward: false

  - name: empty_batch
    matrix: {reduction: [none, sum]}
    attrs: {reduction: $reduction}
    inputs: {scores: [0, 3], labels: {shape: [0], randint: [0, 3]}}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    inputs: {scores: {shape: [4, 5, 6], layout: $layout}, labels: {shape: [4, 6], randint: [0, 5]}}

  - name: label_out_of_range
    matrix: {label: [3, -1]}
    inputs: {scores: [2, 3], labels: {shape: [2], values: [0, $label]}}
    raises: true
