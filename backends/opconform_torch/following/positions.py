"""Limits on positions, such as an attention window. They are constants to the program, so only here can one
be seen to change nothing.
"""

from collections.abc import Sequence

import torch

from opconform_torch.following.operation import Operation

_COMPARISONS = ("aten.lt", "aten.le", "aten.gt", "aten.ge")


def idle_windows(operation: Operation, results: Sequence[torch.Tensor]) -> list[int]:
    """If that operation on constants is such a limit, the length from which it would change something."""
    if len(results) != 1 or not (y := results[0]).ndim or y.numel() < 2 or len(operation.args) < 2:
        return []
    x, limit = operation.args[:2]
    if operation.name in _COMPARISONS and not x.is_floating_point() and (y.all() or not y.any()):
        # Positions that are equal to the limit, as the first is to 0, will be so at any length.
        gap = (x.double() - limit).abs().min().item()
        return [max(y.shape) + int(gap)] if 1 <= gap < 2**31 else []
    if operation.name in ("aten.tril", "aten.triu") and abs(limit) >= max(y.shape[-2:]):
        return [abs(limit) + 2]
    return []
