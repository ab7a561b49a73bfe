op: FusedLinearParamGradAdd
dtypes: floats
cases:
  - name: same_precision
    <<: &in_place
      note: Small integers keep every sum exact, in any order.
      tolerance: exact
      backward: false
      aliases: {dweight_out: dweight}
      may_modify: [dbias]
      matrix: {has_dweight: [false, true], has_bias: [false, true], has_dbias: [false, true]}
    attrs: {has_bias: $has_bias}
    inputs:
      x: &x {shape: [3, 4, 32], randint: [-5, 5]}
      dy: &dy {shape: [3, 4, 128], randint: [-5, 5]}
      dweight: &dweight {shape: [32, 128], randint: [-5, 5], when: $has_dweight}
      dbias: &dbias {shape: [128], randint: [-5, 5], when: $has_dbias}

  - name: float32_accumulators
    <<: *in_place
    dtypes: [float16, bfloat16]
    attrs: {has_bias: $has_bias, multi_precision: true}
    inputs:
      x: *x
      dy: *dy
      dweight: {<<: *dweight, dtype: float32}
      dbias: {<<: *dbias, dtype: float32}

  - name: multi_precision_leaves_wide_types_alone
    <<: *in_place
    dtypes: [float32, float64]
    attrs: {has_bias: $has_bias, multi_precision: true}
    inputs: {x: *x, dy: *dy, dweight: *dweight, dbias: *dbias}

  - name: real_values
    inputs: {x: [3, 5, 17], dy: [3, 5, 33], dweight: [17, 33], dbias: [33]}

  - name: real_values_without_bias
    note: dbias is then ignored, so a placeholder of any shape will do.
    attrs: {has_bias: false}
    inputs: {x: [17], dy: [33], dweight: [17, 33], dbias: [1]}
    backward: {wrt: [x, dy, dweight]}

  - name: long_sums_of_one_sign
    matrix: {multi_precision: [false, true]}
    attrs: {multi_precision: $multi_precision}
    inputs:
      x: {shape: [4099, 2], uniform: [0.5, 1.5]}
      dy: {shape: [4099, 3], uniform: [0.5, 1.5]}

  - name: small_updates_to_large_accumulators
    note: The updates are lost if the total passes through 16 bits.
    dtypes: [float16, bfloat16]
    attrs: {multi_precision: true}
    inputs:
      x: [9, 17]
      dy: [9, 33]
      dweight: {shape: [17, 33], dtype: float32, normal: [1e5, 1]}
      dbias: {shape: [33], dtype: float32, normal: [1e5, 1]}

  - name: nan_and_infinity
    inputs:
      x: {shape: [2, 9], special: [0, inf]}
      dy: {shape: [2, 17], special: [nan, inf, -inf, 0]}
    backward: false

  - name: empty_batch
    dtypes: [float32]
    inputs: {x: [0, 4], dy: [0, 3], dweight: [4, 3], dbias: [3]}
