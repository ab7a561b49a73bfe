"""Operators beyond ONNX that a runtime has kernels for under another name."""

from opconform import Kernel

REWRITES: dict[str, Kernel] = {}
