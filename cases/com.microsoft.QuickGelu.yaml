op: com.microsoft.QuickGelu
dtypes: floats
cases:
  - name: ordinary
    matrix: {alpha: [null, 1.0, -0.5]}
    attrs: {alpha: $alpha}
    inputs: [{shape: [5, 67], normal: [0, 2]}]
