op: com.microsoft.BiasGelu
dtypes: floats
cases:
  - name: ordinary
    matrix: {shape: [[67], [2, 5, 67]]}
    inputs: {A: {shape: $shape, normal: [0, 2]}, B: [67]}
