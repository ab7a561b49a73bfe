format: 1
known:
  - reason: MaxPool ignores storage_order for its indices, and takes it for the axis at which they start.
    example: float32 MaxPool with kernel_shape [2, 3], storage_order 1, on X of shape [1, 1, 6, 7], gives 8 in
      Indices; the right value is 7.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: MaxPool, case: indices_by_rank, dtype: float32, direction: forward, symptom: shape}
      - {op: MaxPool, case: indices, direction: forward, symptom: wrong, max_error: 0.25}
    witness:
      op: MaxPool
      attrs: {kernel_shape: [2, 3], storage_order: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 6, 7], values: [1.8522248268127441, 0.10630633682012558, 0.8278931379318237, -0.48170897364616394, -0.7420024871826172, -2.0305933952331543, -1.545668363571167, 0.44409775733947754, 1.1632626056671143, -2.177461862564087, 0.6132816672325134, -2.079791784286499, 0.9448551535606384, -0.7689217925071716, 0.22397089004516602, -0.061367835849523544, 0.1348426192998886, -0.537153959274292, 0.8064383864402771, 0.25025641918182373, -0.3415348529815674, -1.330419898033142, -0.26981106400489807, -1.2800403833389282, 0.9990549087524414, 0.7214503884315491, 0.6728869676589966, 0.518688440322876, 0.4359389543533325, 1.1922401189804077, 0.08535119891166687, -0.8868341445922852, -2.563654899597168, -0.9656525254249573, 0.08942867070436478, -2.911801338195801, 0.7757560610771179, 0.6846956610679626, -0.19377227127552032, 1.974982500076294, -1.1237385272979736, -1.1366894245147705]}
      outputs: [Indices]
    gives: [8.0, 14.0, 29.0, 24.0]

  - reason: LpPool and GlobalLpPool raise their inputs to the power p without scaling, which overflows or
      underflows.
    example: float32 LpPool+Add with kernel_shape [1], on x = [2e-25] of shape [1, 1, 1], tiny = [1e-25], gives 1e-25
      in y; the right value is 3e-25.
    kind: fault
    versions: ["2026.5.1"]
    checks:
      - {op: [GlobalLpPool, LpPool], case: extreme_magnitudes, dtype: float32, symptom: wrong, max_error: 1.5}
      - {op: [GlobalLpPool, LpPool], case: extreme_magnitudes, dtype: float32, direction: forward, symptom:
         non-finite}
    witness: {inputs: {x: {shape: [1, 1, 1], values: [2.0e-25]}, tiny: {values: [1.0e-25]}}, graph: [{op: LpPool,
       in: [x], out: [t], attrs: {kernel_shape: [1]}}, {op: Add, in: [t, tiny], out: [y]}], dtypes: [float32],
       backward: false}
    gives: 1e-25

  - reason: With ceil_mode, MaxPool and LpPool keep a last window that starts in the padding, or past the input.
    example: 'float32 MaxPool with kernel_shape [1, 1], pads [1, 1, 1, 1], ceil_mode 1, on X = [1] of shape [1, 1, 1,
      1], fails: Y: shape is [1, 1, 3, 3], expected [1, 1, 2, 2].'
    kind: fault
    ordinary: true
    versions: ["2026.5.1"]
    checks:
      - {op: MaxPool, case: ceil_mode, dtype: float32, direction: backward, symptom: rejected}
      - {op: MaxPool, case: ceil_mode, dtype: float32, direction: forward, symptom: shape}
      - {op: LpPool, case: auto_pad_with_ceil_mode, dtype: float32, direction: forward, symptom: shape}
    witness:
      op: MaxPool
      attrs: {kernel_shape: [1, 1], pads: [1, 1, 1, 1], ceil_mode: 1}
      dtypes: [float32]
      inputs:
        X: {shape: [1, 1, 1, 1], values: [1.0]}
      backward: false

  - reason: GlobalLpPool makes nodes for each channel, and takes over 2 GiB to compile 65,537 of them.
    example: float32 GlobalLpPool, on X of shape [1, 65537, 2], kills the process.
    kind: fault
    depends_on_processor: true
    versions: ["2026.5.1"]
    checks:
      - {op: GlobalLpPool, case: by_channel, dtype: float32, symptom: [crash, timeout]}
    witness: {op: GlobalLpPool, dtypes: [float32], inputs: {X: {shape: [1, 65537, 2], values: [1]}}, backward:
       false}
