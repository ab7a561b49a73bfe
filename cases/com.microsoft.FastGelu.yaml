op: com.microsoft.FastGelu
dtypes: floats
cases:
  - name: ordinary
    matrix: {biased: [false, true]}
    inputs: {X: {shape: [2, 5, 67], normal: [0, 2]}, bias: {shape: [67], when: $biased}}
