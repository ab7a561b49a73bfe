"""The short way to a backend: a file of plain functions."""

from opconform.adapter.kernels.chain import Saved
from opconform.adapter.kernels.registry import Kernels

__all__ = ["Kernels", "Saved"]
