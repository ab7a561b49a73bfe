known:
  - reason: It cannot decode a tensor of no elements.
    kind: fault
    versions: ["0.19.0"]
    backend: gguf
    op: DequantizePacked
    case: empty
    symptom: rejected
