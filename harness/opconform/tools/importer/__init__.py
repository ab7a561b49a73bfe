"""Cases from an ONNX model: one for each distinct use of an operator."""
