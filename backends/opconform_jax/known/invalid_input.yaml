format: 1
known:
  - reason: An index that is out of range is clamped, dropped or gives a fill value, as JAX documents, and raises no
      error.
    example: float32 Gather, on data = [1], indices = [1], raises no error.
    kind: deliberate
    versions: ["0.10.2"]
    checks:
      - {op: Gather, case: index_out_of_range, dtype: float32, direction: forward, symptom: accepted}
      - {op: [GatherElements, GatherND], case: invalid_indices, dtype: float32, direction: forward, symptom:
         accepted}
      - {op: ScatterND, case: invalid, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Gather
      dtypes: [float32]
      inputs:
        data: {values: [1.0]}
        indices: {values: [1]}
      raises: true

  - reason: Clip does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: float32 Clip, on input = [1], min = [1], raises no error.
    kind: undecided
    versions: ["0.10.2"]
    checks:
      - {op: Clip, case: limit_is_not_a_scalar, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Clip
      dtypes: [float32]
      inputs:
        input: {values: [1.0]}
        min: {values: [1.0]}
      raises: true

  - reason: Tile does not check some of its attributes, shapes or indices, and returns a result where the
      specification defines none.
    example: float32 Tile, on input = [1] of shape [1, 1], repeats = [1], raises no error.
    kind: undecided
    versions: ["0.10.2"]
    checks:
      - {op: Tile, case: invalid_repeats, dtype: float32, direction: forward, symptom: accepted}
    witness:
      op: Tile
      dtypes: [float32]
      inputs:
        input: {shape: [1, 1], values: [1.0]}
        repeats: {values: [1]}
      raises: true
