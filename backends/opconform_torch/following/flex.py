"""FlexAttention's one operation, in plain ones that can be followed."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


def flex_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    score_mod: Callable[..., torch.Tensor],
    block_mask: tuple[Any, ...],
    scale: float,
    *settings: Any,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """With the log-sum-exp and the largest score of each query, both to base 2."""
    if torch.is_autocast_enabled(device := query.device.type):
        query, key, value = (x.to(torch.get_autocast_dtype(device)) for x in (query, key, value))
    key, value = (x.repeat_interleave(query.shape[1] // x.shape[1], 1) for x in (key, value))
    wide = torch.promote_types(query.dtype, torch.float32)
    with torch.autocast(device, enabled=False):
        # Kernels multiply the scores' gradient in the tensors' dtype, which this cast allows them.
        scores = (query.to(wide) @ key.to(wide).mT * scale).to(query.dtype).to(wide)
        places = [torch.arange(size, device=query.device) for size in scores.shape]
        with _IndexingByPosition():
            is_seen = _everywhere(block_mask[-1])(*places)
            scores = torch.where(is_seen, _everywhere(score_mod, 0)(scores, *places), -math.inf)
        is_blank = (scores == -math.inf).all(-1, keepdim=True)
        weights = scores.masked_fill(is_blank, 0).softmax(-1).masked_fill(is_blank, 0)
        total = scores.masked_fill(is_blank, 0).logsumexp(-1).masked_fill(is_blank[..., 0], -math.inf)
        return weights.to(query.dtype) @ value, total / math.log(2), scores.amax(-1) / math.log(2)


def _everywhere(function: Callable[..., torch.Tensor], *scores: int) -> Callable[..., torch.Tensor]:
    """`function` takes one batch, head, query and key."""
    for axis in (3, 2, 1, 0):
        function = torch.vmap(function, (*scores, *(0 if each == axis else None for each in range(4))))
    return function


class _IndexingByPosition(TorchFunctionMode):
    """torch would read a position with no axes as a Python number, which under vmap it cannot."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.Tensor.__getitem__:
            table, index = args[0], args[1] if isinstance(args[1], tuple) else (args[1],)
            if all(isinstance(each, torch.Tensor | int) for each in index):
                return torch.ops.aten.index(table, [torch.as_tensor(i, device=table.device) for i in index])
        return func(*args, **kwargs or {})
