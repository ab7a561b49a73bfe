op: CausalConvWithState
dtypes: floats
cases:
  - name: prefill
    matrix: {activation: [none, silu]}
    attrs: {activation: $activation}
    inputs: {input: [2, 5, 67], weight: [5, 1, 4], bias: [5]}

  - name: shorter_than_the_state
    matrix: {length: [1, 2]}
    attrs: {activation: swish}
    inputs: {input: [2, 33, $length], weight: [33, 1, 4], past_state: [2, 33, 3]}

  - name: dilated
    opset: 29
    attrs: {dilation: 3}
    inputs: {input: [2, 5, 17], weight: [5, 1, 3], bias: [5], past_state: [2, 5, 6]}

  - name: one_tap
    dtypes: [float32]
    inputs: {input: [2, 5, 17], weight: [5, 1, 1]}

  - name: long_sums_of_one_sign
    dtypes: [float16, bfloat16]
    inputs: {input: {shape: [1, 2, 1031], uniform: [0.5, 1]}, weight: {shape: [2, 1, 64], uniform: [0.5, 1]}}
    backward: {upstream: {uniform: [0.5, 1]}}

  - name: no_tokens
    dtypes: [float32]
    inputs: {input: [2, 5, 0], weight: [5, 1, 4], past_state: [2, 5, 3]}

  - name: state_of_another_length
    dtypes: [float32]
    inputs: {input: [2, 5, 7], weight: [5, 1, 4], past_state: [2, 5, 4]}
    raises: true
