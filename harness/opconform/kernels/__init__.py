"""The short way to a backend: a file of plain functions."""

from opconform.kernels.chain import Saved
from opconform.kernels.registry import Kernels

__all__ = ["Kernels", "Saved"]
