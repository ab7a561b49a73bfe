op: NegativeLogLikelihoodLoss
cases:
  - name: reductions
    dtypes: floats
    matrix: {reduction: [none, sum, mean], weighted: [false, true]}
    attrs: {reduction: $reduction}
    inputs:
      input: [210, 5]
      target: {shape: [210], randint: [0, 5]}
      weight: {shape: [5], when: $weighted}

  - name: ignored_class
    dtypes: floats
    matrix:
      - {reduction: none, weighted: true}
      - {reduction: mean, weighted: true}
      - {reduction: mean, weighted: false}
    attrs: {reduction: $reduction, ignore_index: 2}
    inputs:
      input: [4, 5, 3, 6]
      target: {shape: [4, 3, 6], randint: [0, 5]}
      weight: {shape: [5], when: $weighted}

  - name: ignored_label_outside_the_classes
    matrix: {index: [-100, -1, 4]}
    attrs: {ignore_index: $index}
    inputs: {input: [9, 4], target: {shape: [9], values: [0, $index, 3, 1]}, weight: [4]}

  - name: all_ignored
    matrix: {reduction: [none, sum]}
    attrs: {reduction: $reduction, ignore_index: 1}
    inputs: {input: [3, 4], target: {shape: [3], values: [1]}}

  - name: int32_labels
    inputs: {input: [4, 5, 3], target: {shape: [4, 3], dtype: int32, randint: [0, 5]}}

  - name: class_counts
    matrix: {classes: [1, 17, 33, 65]}
    attrs: {reduction: none}
    inputs: {input: [6, $classes], target: {shape: [6], randint: [0, $classes]}}

  - name: many_samples
    dtypes: floats
    inputs: {input: [4099, 3], target: {shape: [4099], randint: [0, 3]}, weight: [3]}

  - name: many_classes
    dtypes: floats
    inputs: {input: [3, 4099], target: {shape: [3], randint: [0, 4099]}}

  - name: sum_past_float16
    note: The mean fits, though the sum does not.
    dtypes: [float16]
    inputs:
      input: {shape: [3000, 2], uniform: [-90, -30]}
      target: {shape: [3000], randint: [0, 2]}

  - name: masked_classes
    note: Multiplying by a one-hot row gives NaN.
    dtypes: [float16, float32]
    inputs: {input: {values: [[-1, -inf, -2], [-inf, -0.5, -3]]}, target: {values: [0, 2]}}

  - name: ignored_sample_is_not_finite
    attrs: {ignore_index: 1}
    inputs:
      input: {values: [[-1, -3, -2], [nan, -inf, nan]]}
      target: {values: [0, 1]}
      weight: [3]
    backward: false

  - name: empty_batch
    matrix: {reduction: [none, sum]}
    attrs: {reduction: $reduction}
    inputs: {input: [0, 3], target: {shape: [0], randint: [0, 3]}}

  - name: layouts
    matrix: {layout: [transposed, strided]}
    inputs: {input: {shape: [4, 5, 6], layout: $layout}, target: {shape: [4, 6], randint: [0, 5]}}

  - name: label_out_of_range
    matrix: {label: [3, -1]}
    inputs: {input: [2, 3], target: {shape: [2], values: [0, $label]}}
    raises: true
