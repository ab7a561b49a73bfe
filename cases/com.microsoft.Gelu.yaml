op: com.microsoft.Gelu
dtypes: floats
cases:
  - name: ordinary
    inputs: [{shape: [5, 67], normal: [0, 2]}]
