"""Hearing of a test's own comparisons."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import _disable_current_modes

from opconform.dtypes import Array
from opconform_torch.arrays import array_of

assert_close = torch.testing.assert_close


@contextlib.contextmanager
def telling_of_allclose(hear: Callable[[Any, Any, float, float], None]) -> Iterator[None]:
    """`torch.allclose` has no Python code, so it is heard as a kernel, which does what torch's own does."""

    def allclose(x: Any, other: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
        if is_close := bool(torch.isclose(x, other, rtol, atol, equal_nan).all()):
            hear(x, other, rtol, atol)
        return is_close

    with torch.library._scoped_library("aten", "IMPL") as library:
        for device in ("CPU", "CUDA", "XPU", "MPS", "PrivateUse1"):
            library.impl("allclose", allclose, device)
        yield


def unobserved_array(tensor: torch.Tensor) -> Array:
    """A test may be counting torch's operations."""
    with torch._C.DisableTorchFunction(), _disable_current_modes():
        return array_of(tensor.detach().resolve_conj())
