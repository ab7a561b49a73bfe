dtypes: [float32]
cases:
  - {name: shifted, op: ShiftedTanh, inputs: [[2, 3], [3]]}
  - {name: unshifted, op: ShiftedTanh, inputs: [[2, 3]]}
  - {name: cubed, op: Cube, inputs: [[4]]}
