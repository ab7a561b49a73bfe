import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from opconform import Kernel, Unsupported
from opconform.conventions import composed


def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None,
    past_key: Tensor | None,
    past_value: Tensor | None,
    *,
    is_causal: int,
    q_num_heads: int | None,
    kv_num_heads: int | None,
    scale: float,
) -> tuple[Tensor, Tensor, Tensor]:
    if q.dtype != v.dtype:
        raise Unsupported("torch's attention has one dtype for queries and values")
    if is_causal and (mask is not None or past_key is not None):
        raise Unsupported("torch's causal attention takes neither a mask nor an offset")
    side_by_side = q.ndim == 3 and q_num_heads
    if side_by_side:
        counts = (q_num_heads, kv_num_heads, kv_num_heads)
        q, k, v = (x.unflatten(2, (heads, -1)).transpose(1, 2) for x, heads in zip((q, k, v), counts))
    k = k if past_key is None else torch.cat([past_key, k], 2)
    v = v if past_value is None else torch.cat([past_value, v], 2)
    if mask is not None and 1 != mask.shape[-1] < k.shape[2]:
        raise Unsupported("torch does not pad a mask that is shorter than the keys")
    y = scaled_dot_product_attention(
        q, k, v, mask, is_causal=bool(is_causal), scale=scale, enable_gqa=q.shape[1] != k.shape[1]
    )
    return y.transpose(1, 2).flatten(2) if side_by_side else y, k, v


# torch has no rotary embedding kernel, so RotaryEmbedding runs decomposed.
KERNELS: dict[str, Kernel] = {"Attention": composed(attention, lambda *inputs: any(inputs[4:6]))}
