format: 1
known:
  - reason: Antialiased cubic Resize of int8 turns negative results into 0.
    example: int8 Resize with mode cubic, antialias 1, on X = [-3] of shape [1, 1, 1, 1], sizes = [1, 1, 1, 2], gives 0
      in Y; the right value is -3.
    kind: fault
    versions: ["1.19.2"]
    op: Resize
    case: antialiased_cubic_below_zero
    dtype: int8
    direction: forward
    symptom: wrong
    max_error: 1.5
    witness:
      op: Resize
      attrs: {mode: cubic, antialias: 1}
      dtypes: [int8]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [-3]}
        sizes: {values: [1, 1, 1, 2]}
    gives: 0.0

  - reason: Resize copies its input whenever the sizes do not change, even if it is to crop.
    example: float32 Resize with mode linear, coordinate_transformation_mode tf_crop_and_resize, axes [2, 3], on X of
      shape [1, 2, 4, 5], roi = [0.2, 0.1, 0.7, 0.6], sizes = [4, 5], gives -0.4 in Y; the right value is
      -0.00144.
    kind: fault
    versions: ["1.19.2"]
    op: Resize
    case: crop_to_same_size
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 11.0
    witness:
      op: Resize
      attrs: {mode: linear, coordinate_transformation_mode: tf_crop_and_resize, axes: [2, 3]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 4, 5], values: [-0.64, -0.4, 0.15, 0.016, 0.022, -1.2, 0.55]}
        roi: {values: [0.2, 0.1, 0.7, 0.6]}
        sizes: {values: [4, 5]}
      backward: false
    gives: [-0.4, -0.64, -1.2, 0.15, 0.55]

  - reason: Some gradient rules give an operand of another type, such as an exponent or a region, the data's type.
    example: float64 Resize, on X = [1] of shape [1, 1], roi = [1], sizes = [1, 1], raises an error in its backward pass.
    kind: fault
    versions: ["1.19.2"]
    checks:
      - {op: Pow, case: exponent_of_another_type, dtype: float32, direction: backward, symptom: rejected}
      - {op: Resize, case: [crop, picked_from_a_crop], dtype: [float16, float64], direction: backward,
         symptom: rejected}
      - {op: TensorScatter, case: [circular, decode, edge_values], dtype: float64, direction: backward,
         symptom: rejected}
    witness:
      op: Resize
      dtypes: [float64]
      inputs:
        X: {shape: [1, 1], values: [1.0]}
        roi: {dtype: float32, values: [1.0]}
        sizes: {values: [1, 1]}
      backward:
        upstream: {values: [1.0]}

  - reason: Resize does not count a negative entry of `axes` from the end.
    example: float32 Resize with axes [0, -1], on X = [1] of shape [1, 1], scales = [1, 1], raises an error.
    kind: fault
    versions: ["1.19.2"]
    op: Resize
    case: axes
    dtype: float32
    direction: forward
    symptom: rejected
    witness:
      op: Resize
      attrs: {axes: [0, -1]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1], values: [1.0]}
        scales: {shape: [2], values: [1.0]}
      backward: false

  - reason: Cubic Resize takes only the last two axes of an image.
    example: float32 Resize with mode cubic, on X = [1] of shape [1, 1, 1, 1], sizes = [1, 2, 1, 1], raises an error.
    kind: deliberate
    versions: ["1.19.2"]
    op: Resize
    case: ranks
    dtype: float32
    direction: forward
    symptom: rejected
    witness:
      op: Resize
      attrs: {mode: cubic}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
        sizes: {values: [1, 2, 1, 1]}
      backward: false

  - reason: In float64, AffineGrid runs as ONNX's function body, whose grid is in float32.
    example: float64 AffineGrid, on theta of shape [1, 2, 3], size = [1, 1, 1, 4], gives 1.250000029802322 in grid; the
      right value is 1.25.
    kind: undecided
    versions: ["1.19.2"]
    op: AffineGrid
    dtype: float64
    direction: forward
    symptom: imprecise
    max_error: 1.3e-06
    witness:
      op: AffineGrid
      dtypes: [float64]
      inputs:
        theta: {shape: [1, 2, 3], values: [1.0]}
        size: {values: [1, 1, 1, 4]}
      backward: false
    gives: [1.25, 0.75]

  - reason: GridSample reads the wrong pixel for a point too far out for its index.
    example: float32 GridSample+Add with padding_mode border, on X = [1, 2, 3, 4] of shape [1, 1, 2, 2], grid =
      [1e+10, 1e+10] of shape [1, 1, 1, 2], one = [1], gives 1 in y; the right value is 5.
    kind: fault
    versions: ["1.19.2"]
    op: GridSample
    case: huge_coordinates
    dtype: float32
    direction: forward
    symptom: wrong
    max_error: 12.0
    witness: {opset: 20, inputs: {X: {shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}, grid: {shape: [1, 1, 1, 2],
       values: [1.0e+10]}, one: {values: [1]}}, graph: [{op: GridSample, in: [X, grid], out: [t], attrs:
       {padding_mode: border}}, {op: Add, in: [t, one], out: [y]}], dtypes: [float32], backward: false}
    gives: 1.0
