format: 1
known:
  - backend: mine
    checks:
      - {op: Abs, case: "wrong_*"}
    dtype: [float32]
    status: fail
    reason: It forgets the sign.
    example: "-1 gives -1."
    versions: [1.0]
