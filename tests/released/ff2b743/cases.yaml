op: Attention
dtypes: [bfloat16]
inputs: {Q: [1, 2, 12, 8], K: [1, 2, 12, 8], V: [1, 2, 12, 8]}
