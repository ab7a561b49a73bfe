dtypes: [float16, float32]
cases:
  - name: layer_normalisation_written_out
    note: Optimisers fuse this, and must mind the axis, the exponent and the epsilon.
    opset: 17
    matrix:
      - {axes: [-1], power: 2, epsilon: 1e-5, parameters: [8]}
      - {axes: [-1], power: 2, epsilon: 0.5, parameters: [8]}
      - {axes: [-1], power: 4, epsilon: 1e-5, parameters: [8]}
      - {axes: [1], power: 2, epsilon: 1e-5, parameters: [8]}
      - {axes: [1, 2], power: 2, epsilon: 1e-5, parameters: [8, 8]}
      - {axes: [-1], power: 2, epsilon: 1e-5, parameters: [8, 1]}
    dtypes: [float32]
    inputs: &written_out_inputs
      x: [2, 8, 8]
      power: {shape: [], values: [$power], const: true}
      epsilon: {shape: [], values: [$epsilon], const: true}
      scale: {shape: $parameters, const: true}
      bias: {shape: $parameters, const: true}
    graph: &written_out
      - {op: ReduceMean, in: [x], out: mean, attrs: {axes: $axes}}
      - {op: Sub, in: [x, mean], out: centred}
      - {op: Pow, in: [centred, power], out: squares}
      - {op: ReduceMean, in: [squares], out: variance, attrs: {axes: $axes}}
      - {op: Add, in: [variance, epsilon], out: padded}
      - {op: Sqrt, in: [padded], out: deviation}
      - {op: Div, in: [centred, deviation], out: standard}
      - {op: Mul, in: [standard, scale], out: scaled}
      - {op: Add, in: [scaled, bias], out: y}

  - name: layer_normalisation_with_a_step_in_use
    opset: 17
    matrix: {step: [mean, centred, standard], axes: [[-1]], power: [2], epsilon: [1e-3], parameters: [[8]]}
    inputs: *written_out_inputs
    graph: *written_out
    outputs: [y, $step]

  - name: rms_normalisation_written_out
    opset: 17
    matrix:
      - {axes: [-1], power: 2, epsilon: 1e-3}
      - {axes: [-1], power: 2, epsilon: 0.5}
      - {axes: [-1], power: 4, epsilon: 1e-3}
      - {axes: [1], power: 2, epsilon: 1e-3}
    dtypes: [float32]
    inputs:
      x: [2, 8, 8]
      power: {shape: [], values: [$power], const: true}
      epsilon: {shape: [], values: [$epsilon], const: true}
      scale: {shape: [8], const: true}
    graph:
      - {op: Pow, in: [x, power], out: squares}
      - {op: ReduceMean, in: [squares], out: mean_square, attrs: {axes: $axes}}
      - {op: Add, in: [mean_square, epsilon], out: padded}
      - {op: Sqrt, in: [padded], out: root}
      - {op: Div, in: [x, root], out: standard}
      - {op: Mul, in: [standard, scale], out: y}

  - name: residual_then_layer_normalisation
    matrix:
      - {skip: [2, 8, 8], axis: -1, parameters: [8]}
      - {skip: [1, 8, 8], axis: -1, parameters: [8]}
      - {skip: [8], axis: -1, parameters: [8]}
      - {skip: [2, 8, 8], axis: 1, parameters: [8, 8]}
    inputs: &residual_inputs
      x: [2, 8, 8]
      skip: $skip
      scale: {shape: $parameters, const: true}
      bias: {shape: $parameters, const: true}
    graph: &residual
      - {op: Add, in: [x, skip], out: total}
      - {op: LayerNormalization, in: [total, scale, bias], out: y, attrs: {axis: $axis, epsilon: 0.25}}

  - name: residual_then_layer_normalisation_over_two_axes
    note: The parameters' shape suggests the last axis alone.
    matrix: [{skip: [2, 8, 8], axis: 1, parameters: [8]}]
    inputs: *residual_inputs
    graph: *residual

  - name: residual_in_use_after_layer_normalisation
    matrix: [{skip: [2, 8, 8], axis: -1, parameters: [8]}]
    inputs: *residual_inputs
    graph: *residual
    outputs: [y, total]

  - name: softmax_between_transposes
    matrix: {normalise: [Softmax, LogSoftmax, Hardmax], axis: [1, -1]}
    dtypes: [float32]
    inputs: {x: [3, 4, 5]}
    graph: &between_transposes
      - {op: Transpose, in: [x], out: moved, attrs: {perm: [2, 0, 1]}}
      - {op: $normalise, in: [moved], out: normalised, attrs: {axis: $axis}}
      - {op: Transpose, in: [normalised], out: y, attrs: {perm: [1, 2, 0]}}

  - name: flattening_softmax_between_transposes
    opset: 11
    matrix: {normalise: [Softmax, Hardmax], axis: [1, 2]}
    dtypes: [float32]
    inputs: {x: [3, 4, 5]}
    graph: *between_transposes

  - name: log_of_softmax
    matrix: {axis: [0, -1]}
    inputs: {x: [5, 17]}
    graph:
      - {op: Softmax, in: [x], out: p, attrs: {axis: $axis}}
      - {op: Log, in: [p], out: y}
    equivalent:
      - {op: LogSoftmax, in: [x], out: y, attrs: {axis: $axis}}

  - name: softmax_and_its_log_both_in_use
    inputs: {x: [5, 17]}
    graph:
      - {op: Softmax, in: [x], out: p}
      - {op: Log, in: [p], out: y}
    outputs: [p, y]

  - name: softmax_after_a_mask
    matrix: {masked: [-10000, -inf]}
    inputs: {x: [2, 3, 5], mask: {values: [0, 0, $masked, 0, $masked], const: true}}
    graph:
      - {op: Add, in: [x, mask], out: scores}
      - {op: Softmax, in: [scores], out: y}

  - name: softmax_written_out
    inputs: {x: [5, 17], axes: {values: [1], const: true}}
    graph:
      - {op: Softmax, in: [x], out: y}
    equivalent:
      - {op: Exp, in: [x], out: weights}
      - {op: ReduceSum, in: [weights, axes], out: total}
      - {op: Div, in: [weights, total], out: y}

  - name: a_group_for_each_channel
    inputs: {x: [2, 3, 17], scale: [3], bias: [3]}
    dtypes: [float32]
    graph:
      - {op: GroupNormalization, in: [x, scale, bias], out: y, attrs: {num_groups: 3}}
    equivalent:
      - {op: InstanceNormalization, in: [x, scale, bias], out: y}

  - name: batch_normalisation_after_a_product
    note: Optimisers fold the statistics into the weights.
    inputs:
      x: [5, 8]
      w: {shape: [8, 4], const: true}
      scale: {shape: [4], const: true}
      bias: {shape: [4], const: true}
      mean: {shape: [4], const: true}
      variance: {shape: [4], uniform: [0.25, 4], const: true}
    graph:
      - {op: MatMul, in: [x, w], out: product}
      - {op: BatchNormalization, in: [product, scale, bias, mean, variance], out: y, attrs: {epsilon: 0.5}}

  - name: training_by_the_number_of_outputs
    note: Before opset 14, asking for the statistics is what turns training on.
    opset: 13
    dtypes: [float32]
    inputs: {x: [4, 3, 5], scale: [3], bias: [3], mean: [3], variance: {shape: [3], uniform: [0.25, 4]}}
    graph:
      - op: BatchNormalization
        in: [x, scale, bias, mean, variance]
        out: [y, new_mean, new_variance, saved_mean, saved_variance]
        attrs: {momentum: 0.75}
    outputs: [y, new_mean, new_variance]

  - name: rms_norm_with_a_wider_scale
    note: Optimisers fuse this, and must mind a scale that makes the result larger than the input.
    opset: 17
    dtypes: [float32]
    matrix:
      - {x: [1, 1], scale: [2]}
      - {x: [3, 1], scale: [4]}
      - {x: [3, 4], scale: [2, 3, 4]}
      - {x: [3, 4], scale: [4]}
    inputs:
      x: $x
      two: {values: 2, const: true}
      epsilon: {values: 1e-5, const: true}
      scale: {shape: $scale, const: true}
    graph:
      - {op: Pow, in: [x, two], out: squares}
      - {op: ReduceMean, in: [squares], out: mean, attrs: {axes: [-1]}}
      - {op: Add, in: [mean, epsilon], out: padded}
      - {op: Sqrt, in: [padded], out: rms}
      - {op: Div, in: [x, rms], out: unit}
      - {op: Mul, in: [unit, scale], out: y}
    backward: false
