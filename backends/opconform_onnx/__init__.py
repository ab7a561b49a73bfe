"""Backends that take ONNX models. `base.ModelBackend` is public, for adapters of further ones."""
