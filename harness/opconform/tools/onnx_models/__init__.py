"""ONNX models: judged whole on a backend, or taken apart into cases."""
