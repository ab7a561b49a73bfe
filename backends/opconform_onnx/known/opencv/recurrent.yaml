format: 1
known:
  - reason: LSTM gives wrong results with the batch first.
    example: float32 LSTM with layout 1, direction bidirectional, on X = [0.7660243, 0.3929012] of shape [2, 1, 1], W
      of shape [2, 4, 1], R of shape [2, 4, 1], initial_h = [-0.4937037, -0.1337948, 0.6810063, -0.216166] of shape
      [2, 2, 1], gives -0.03096 in Y_c; the right value is -0.07187.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: LSTM, case: batch_first, direction: forward, symptom: wrong, max_error: 3.2, max_share: 0.8}
    witness:
      dtypes: [float32]
      inputs:
        X: {shape: [2, 1, 1], values: [0.7660242915153503, 0.3929012417793274]}
        W: {shape: [2, 4, 1], values: [0.16726478934288025, 0.5708441734313965, 0.21842584013938904, -0.1917877346277237, -0.43108558654785156, -0.11634153127670288, 0.3347312808036804, -1.1780674457550049]}
        R: {shape: [2, 4, 1], values: [-0.38802701234817505, 0.131057009100914, -0.3854752779006958, -0.12562362849712372, 0.06304872781038284, -0.139545738697052, -0.13980956375598907, -0.09689496457576752]}
        initial_h: {shape: [2, 2, 1], values: [-0.4937037229537964, -0.13379479944705963, 0.6810062527656555, -0.21616601943969727]}
      graph:
        - {op: LSTM, in: [X, W, R, "", "", initial_h], out: [Y, Y_h, Y_c], attrs: {layout: 1, direction: bidirectional}}
      outputs: [Y_c]
      backward: false
    gives: [-0.03096, -0.3206]

  - reason: LSTM ignores sequence_lens.
    example: float32 LSTM, on X of shape [3, 3, 1], W = [-0.1228097, -0.6071932, -0.3390107, -0.4814682] of shape [1,
      4, 1], R = [0.04246042, 0.2361338, -0.1622451, 0.0823577] of shape [1, 4, 1], sequence_lens = [1, 3, 1], gives
      -0.2049 in Y_c; the right value is 0.1089.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: LSTM, case: [peepholes_with_the_rest, sequence_lens, sequence_lens_in_other_dtypes], direction:
         forward, symptom: wrong, max_error: 4.9}
      - {op: LSTM, case: nan_past_a_sequence_end, dtype: float32, direction: forward, symptom: non-finite,
         max_share: 0.8}
    witness:
      dtypes: [float32]
      inputs:
        X: {shape: [3, 3, 1], values: [-0.44686874747276306, -2.4068098068237305, -0.24931199848651886, 0.49036166071891785, 1.4124032258987427, -0.5247730612754822, 0.8183413743972778, 0.8024687767028809, -0.0647021010518074]}
        W: {shape: [1, 4, 1], values: [-0.12280970811843872, -0.6071932315826416, -0.33901065587997437, -0.48146817088127136]}
        R: {shape: [1, 4, 1], values: [0.042460422962903976, 0.23613376915454865, -0.16224506497383118, 0.08235769718885422]}
        sequence_lens: {values: [1, 3, 1]}
      graph:
        - {op: LSTM, in: [X, W, R, "", sequence_lens], out: [Y, Y_h, Y_c]}
      outputs: [Y_c]
      backward: false
    gives: [-0.2049, 0.1008]

  - reason: LSTM ignores input_forget.
    example: float32 LSTM with input_forget 1, on X = [1, 1] of shape [2, 1, 1], W = [1, 1, 1, 1] of shape [1, 4, 1],
      R = [1, 1, 1, 1] of shape [1, 4, 1], gives 1.144 in Y_c; the right value is 0.8134.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: LSTM, case: coupled_gates, direction: forward, symptom: wrong, max_error: 1.8}
    witness:
      dtypes: [float32]
      inputs:
        X: {shape: [2, 1, 1], values: [1.0]}
        W: {shape: [1, 4, 1], values: [1.0]}
        R: {shape: [1, 4, 1], values: [1.0]}
      graph:
        - {op: LSTM, in: [X, W, R], out: [Y, Y_h, Y_c], attrs: {input_forget: 1}}
      outputs: [Y_c]
      backward: false
    gives: 1.144

  - reason: LSTM ignores clip.
    example: float32 LSTM with clip 1.0, on X = [2.176586, 1.182559, 1.961782] of shape [1, 1, 3], W of shape [1, 4,
      3], R = [0.04246042, 0.2361338, -0.1622451, 0.0823577] of shape [1, 4, 1], gives 0.05553 in Y_c; the right
      value is 0.08403.
    kind: fault
    ordinary: true
    versions: ["5.1.0"]
    checks:
      - {op: LSTM, case: [clip, clip_of_the_cell_state], direction: forward, symptom: wrong, max_error: 4.8}
    witness:
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 3], values: [2.1765856742858887, 1.1825591325759888, 1.961781620979309]}
        W: {shape: [1, 4, 3], values: [-0.27879205346107483, -0.18984223902225494, -0.3570757508277893, -0.18715202808380127, 0.2954222559928894, 0.6366686224937439, -0.5084231495857239, -0.09476835280656815, -0.044022757560014725, -0.25954359769821167, 0.16338668763637543, 0.3542470633983612]}
        R: {shape: [1, 4, 1], values: [0.042460422962903976, 0.23613376915454865, -0.16224506497383118, 0.08235769718885422]}
      graph:
        - {op: LSTM, in: [X, W, R], out: [Y, Y_h, Y_c], attrs: {clip: 1.0}}
      outputs: [Y_c]
      backward: false
    gives: 0.05553

  - reason: LSTM takes a hidden size of 1 where the attribute is left out.
    example: 'float32 LSTM, on X of shape [1, 2, 3], W of shape [1, 16, 3], R of shape [1, 16, 4], B of shape [1,
      32], fails: Y_c: shape is [1, 2, 1], expected [1, 2, 4].'
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: LSTM, case: hidden_size_left_out, dtype: float32, direction: forward, symptom: [shape, wrong],
         max_error: 1.5}
    witness:
      dtypes: [float32]
      inputs:
        X: {shape: [1, 2, 3], values: [-1.6942147016525269, -1.4334330558776855, -1.2891473770141602, 0.3016200065612793, 1.1629406213760376, 0.8155694603919983]}
        W: {shape: [1, 16, 3], values: [-0.61, 0.5, -0.1, -0.2, 0.28, -0.093, 0.88]}
        R: {shape: [1, 16, 4], values: [0.33, -0.25, -0.051, -0.014, -0.24, 0.13, -0.49]}
        B: {shape: [1, 32], values: [0.33, 0.27, 0.31, -0.11, -0.17, -0.56, -0.21]}
      graph: [{op: LSTM, in: [X, W, R, B], out: [Y, Y_h, Y_c]}]
      outputs: [Y_c]
      backward: false

  - reason: RNN, GRU and LSTM with most other activations than the defaults cannot be loaded.
    example: float32 RNN with activations ['Softplus'], on X = [1] of shape [1, 1, 1], W = [1] of shape [1, 1, 1], R
      = [1] of shape [1, 1, 1], raises an error.
    kind: fault
    versions: ["5.1.0"]
    checks:
      - {op: [GRU, LSTM], case: [activations, activations_of_each_direction, default_alpha_and_beta,
         nothing_cancels_or_saturates], symptom: rejected}
      - {op: RNN, case: [activations, activations_of_each_direction, default_alpha_and_beta,
         softplus_of_a_large_state], symptom: rejected}
    witness:
      op: RNN
      attrs: {activations: [Softplus]}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1], values: [1.0]}
        W: {shape: [1, 1, 1], values: [1.0]}
        R: {shape: [1, 1, 1], values: [1.0]}
      outputs: [Y_h]
      backward: false
