"""The two layouts of a tensor with heads."""

from opconform.ops.core import Tensor, require


def split_heads(name: str, x: Tensor, heads: int | None) -> Tensor:
    """As [batch, heads, sequence, size], from that or from [batch, sequence, heads * size]."""
    require(x.ndim in (3, 4), f"{name} must have three or four axes, not {x.ndim}")
    if x.ndim == 4:
        return x
    require(heads and heads > 0, f"{name} has three axes, so its number of heads must be given")
    assert heads
    batch, length, hidden = x.shape
    require(hidden % heads == 0, f"the last axis of {name}, {hidden}, does not divide into {heads} heads")
    return x.reshape((batch, length, heads, hidden // heads)).transpose(0, 2, 1, 3)


def join_heads(x: Tensor, rank: int) -> Tensor:
    """Back in the layout that has `rank` axes."""
    batch, heads, length, size = x.shape
    return x if rank == 4 else x.transpose(0, 2, 1, 3).reshape((batch, length, heads * size))
