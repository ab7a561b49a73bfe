op: CastLike
dtypes: floats
cases:
  - name: between_floats
    matrix: {to: [float16, bfloat16, float32, float64]}
    inputs: {input: [5, 67], target_type: {shape: [2], dtype: $to}}

  - name: to_float32
    dtypes: all
    inputs: {input: {shape: [67], special: true}, target_type: {shape: [], dtype: float32}}
    backward: false

  - name: to_int32
    dtypes: [floats, integers]
    inputs: {input: {shape: [67], uniform: [0, 100]}, target_type: {shape: [1], dtype: int32}}

  - name: large_integers
    dtypes: [int32, int64, uint32, uint64]
    matrix: {to: [float32, int64]}
    inputs: {input: {shape: [67], randint: [min, max]}, target_type: {shape: [1], dtype: $to}}

  - name: to_bool
    inputs: {input: {shape: [67], special: true}, target_type: {shape: [1], dtype: bool}}

  - name: target_is_only_a_type
    dtypes: [float32]
    matrix: {shape: [[0], [4, 2, 5]], const: [false, true]}
    inputs: {input: [3, 17], target_type: {shape: $shape, dtype: float64, const: $const}}
