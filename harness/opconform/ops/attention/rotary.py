"""Rotary position embeddings. Kernels may store each product in the tensors' dtype."""

from opconform.ops.attention.heads import join_heads, split_heads
from opconform.ops.core import Tensor, composite, op, require

_CACHES = {name: {"uniform": [-1, 1]} for name in ("cos_cache", "sin_cache")}


def _per_token(name: str, cache: Tensor, positions: Tensor | None, shape: tuple[int, int, int]) -> Tensor:
    """The cache's row for each token, shaped to broadcast over heads."""
    if positions is not None:
        require(positions.shape == shape[:2], f"position_ids must have shape {list(shape[:2])}")
        require(cache.shape[1:] == shape[2:], f"{name} must be a matrix with {shape[2]} columns")
        inside = (positions.array >= 0) & (positions.array < cache.shape[0])
        require(inside.all(), f"position_ids must be 0 to {cache.shape[0] - 1}")
        cache = op.Gather(cache, positions)
    require(cache.shape == shape, f"{name} must have shape {list(shape)}, not {list(cache.shape)}")
    return cache.reshape((shape[0], 1, shape[1], shape[2]))


@composite("RotaryEmbedding", choices={"interleaved": (0, 1)}, domain=_CACHES)
def rotary_embedding(
    x: Tensor,
    cos_cache: Tensor,
    sin_cache: Tensor,
    position_ids: Tensor | None,
    *,
    interleaved: int,
    num_heads: int | None,
    rotary_embedding_dim: int,
) -> Tensor:
    turning = split_heads("X", x, num_heads)
    batch, heads, length, size = turning.shape
    require(num_heads in (None, 0, heads), f"X has {heads} heads, not {num_heads}")
    width = rotary_embedding_dim or size
    require(size % 2 == 0, f"the head size must be even, not {size}")
    require(width % 2 == 0 and 0 < width <= size, f"{width} of a head's {size} elements cannot be paired")
    require(cos_cache.shape == sin_cache.shape, "cos_cache and sin_cache must have one shape")
    cos = _per_token("cos_cache", cos_cache, position_ids, (batch, length, width // 2))
    sin = _per_token("sin_cache", sin_cache, position_ids, (batch, length, width // 2))
    if width < size:
        turning, still = op.Split(turning, [width, size - width], axis=3, outputs=2)

    axis, pairs = (4, (width // 2, 2)) if interleaved else (3, (2, width // 2))
    halves = op.Split(turning.reshape((batch, heads, length, *pairs)), [1, 1], axis=axis, outputs=2)
    a, b = (half.reshape((batch, heads, length, width // 2)) for half in halves)
    turned = [part.reshape(halves[0].shape) for part in (cos * a - sin * b, sin * a + cos * b)]
    y = op.Concat(*turned, axis=axis).reshape(turning.shape)
    return join_heads(op.Concat(y, still, axis=3) if width < size else y, x.ndim)
