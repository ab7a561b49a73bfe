op: Saved
dtypes: [float32]
inputs:
  args_0: {file: args_0.npy, dtype: float32}
  other: {file: other.npy, dtype: float32}
outputs: [output]
backward: {wrt: [args_0], from: [output]}
