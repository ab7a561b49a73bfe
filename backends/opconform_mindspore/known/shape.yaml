known:
  - reason: Several kernels reject tensors with an empty axis, mostly in the backward pass.
    example: "Max of shapes [0, 3] and [1, 3] raises 'the dimension of output must not be 0'; the right result is empty."
    kind: fault
    versions: ["2.10.0"]
    symptom: rejected
    checks:
      - {op: [Max, Min], case: broadcasts, params: {a: [[0, 3]]}}
      - {op: ReduceMean, case: empty_result, direction: backward}
      - {op: [GroupNormalization, InstanceNormalization, LayerNormalization, MeanVarianceNormalization,
         RMSNormalization], case: empty_batch, direction: backward}
    witness: {op: Max, dtypes: [float32], inputs: {data_00: {values: []}, data_01: {values: [1]}}, backward: false}

  - reason: The gradient of split fails if a part is empty.
    example: "Splitting shape [5, 2] into [0, 5, 0] raises 'memory out of bounds' in the backward pass."
    kind: fault
    versions: ["2.10.0"]
    op: Split
    case: empty_parts
    direction: backward
    symptom: rejected
    witness:
      op: Split
      dtypes: [float32]
      inputs: {input: {values: []}, split: {values: [0, 0], const: true}}
      outputs: [outputs1]
      backward: {upstream: {values: [1]}}

  - reason: BiasAddGrad rejects a rank-3 tensor whose last axis has size 1, though BiasAdd takes it.
    example: "The gradient of BiasAdd for x of shape [4, 1, 1] raises ValueError."
    kind: fault
    versions: ["2.10.0"]
    op: BiasAdd
    case: degenerate_shapes
    params: {x: [[4, 1, 1]]}
    direction: backward
    symptom: rejected
    witness:
      op: BiasAdd
      dtypes: [float32]
      inputs: {x: {shape: [1, 1, 1], values: [1]}, bias: {values: [1]}}
      backward: {wrt: [bias], upstream: {values: [1]}}

  - reason: These accept what ONNX forbids, mostly by following NumPy or PyTorch.
    example: "Tile of shape [2, 3] with repeats [2] gives shape [2, 6]; it should be an error."
    kind: deliberate
    versions: ["2.10.0"]
    symptom: accepted
    checks:
      - {op: Tile, case: invalid_repeats, params: {repeats: [[2]]}}
      - {op: Squeeze, case: axis_is_not_one}
      - {op: Clip, case: limit_is_not_a_scalar}
      - {op: Reshape, case: nothing_to_infer_from}
    witness:
      op: Tile
      dtypes: [float32]
      inputs: {input: {shape: [2, 3], values: [1]}, repeats: {values: [2]}}
      raises: true

  - reason: In float16, assign_add returns a new tensor, not the one that it should have updated.
    example: "Adding onto a float16 dweight gives a result in other memory; in float32 it is dweight itself."
    kind: fault
    versions: ["2.10.0"]
    op: FusedLinearParamGradAdd
    case: same_precision
    params: {has_dweight: true}
    dtype: float16
    symptom: memory
    witness:
      dtypes: [float16]
      inputs:
        x: {shape: [1, 1], values: [1]}
        dy: {shape: [1, 1], values: [1]}
        dweight: {shape: [1, 1], values: [1]}
      graph:
        - {op: FusedLinearParamGradAdd, in: [x, dy, dweight], out: [dweight_out]}
      aliases: {dweight_out: dweight}
      backward: false
