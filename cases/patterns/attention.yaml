dtypes: [float16, float32]
cases:
  - name: attention_written_out
    inputs:
      q: [2, 2, 5, 16]
      k: [2, 2, 7, 16]
      v: [2, 2, 7, 16]
      mask: {shape: [2, 1, 5, 7], values: [0, -inf, 0.5], const: true}
      root: {values: 4, const: true}
    opset: 23
    graph:
      - {op: Transpose, in: [k], out: turned, attrs: {perm: [0, 1, 3, 2]}}
      - {op: MatMul, in: [q, turned], out: scores}
      - {op: Div, in: [scores, root], out: scaled}
      - {op: Add, in: [scaled, mask], out: logits}
      - {op: Softmax, in: [logits], out: weights}
      - {op: MatMul, in: [weights, v], out: y}
    equivalent:
      - {op: Attention, in: [q, k, v, mask], out: y}

  - name: weights_are_an_output_too
    note: Over axis 2 it only looks like attention.
    matrix: {axis: [-1, 2]}
    inputs: {q: [1, 2, 5, 8], k: [1, 2, 8, 5], v: [1, 2, 5, 8], scale: {values: 0.35, const: true}}
    graph:
      - {op: MatMul, in: [q, k], out: scores}
      - {op: Mul, in: [scores, scale], out: logits}
      - {op: Softmax, in: [logits], out: weights, attrs: {axis: $axis}}
      - {op: MatMul, in: [weights, v], out: y}
    outputs: [weights, y]

  - name: rotary_then_attention
    inputs:
      q: [1, 4, 5, 8]
      k: [1, 2, 5, 8]
      v: [1, 2, 5, 8]
      cos: {shape: [1, 5, 4], uniform: [-1, 1], const: true}
      sin: {shape: [1, 5, 4], uniform: [-1, 1], const: true}
    graph:
      - {op: RotaryEmbedding, in: [q, cos, sin], out: queries}
      - {op: RotaryEmbedding, in: [k, cos, sin], out: keys}
      - {op: Attention, in: [queries, keys, v], out: y, attrs: {is_causal: 1}}
