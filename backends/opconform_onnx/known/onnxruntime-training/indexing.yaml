format: 1
known:
  - reason: The gradient of ScatterElements ignores `reduction`, and updates that are smaller than the data.
    example: float32 ScatterElements with reduction max, on data = [1, 1], indices = [1], updates = [0], gives 0 in
      grad(data); the right value is 1.
    kind: fault
    versions: ["1.19.2"]
    op: ScatterElements
    case: [infinities, long_sum, reductions, scatter_elements, ties, updates_smaller_than_data, zero_factors]
    dtype: [float16, float32]
    direction: backward
    symptom: wrong
    max_error: 40.0
    witness:
      op: ScatterElements
      attrs: {reduction: max}
      dtypes: [float32]
      inputs:
        data: {shape: [2], values: [1.0]}
        indices: {values: [1]}
        updates: {values: [0.0]}
      backward:
        wrt: [data]
        upstream: {values: [1.0]}
    gives: 0.0

  - reason: NonZero treats a scalar as a vector of one, as NumPy once did and the specification says not to.
    example: float32 NonZero, on X = 1, gives Y the shape [1, 1]; the right one is [0, 1].
    kind: fault
    versions: ["1.19.2"]
    op: NonZero
    case: scalar
    dtype: [bool, float32]
    direction: forward
    symptom: shape
    witness:
      op: NonZero
      dtypes: [float32]
      inputs:
        X: {shape: [], values: [1.0]}
