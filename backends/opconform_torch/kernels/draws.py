import torch
from torch import Tensor

from opconform import Kernel, Unsupported
from opconform_torch.kernels.elementwise import torch_dtype


def _empty(like: Tensor, dtype: int | None) -> Tensor:
    return torch.empty_like(like, dtype=None if dtype is None else torch_dtype(dtype))


def multinomial(logits: Tensor, *, sample_size: int, dtype: int) -> Tensor:
    if logits.ndim != 2:
        raise Unsupported("torch's multinomial takes a single row too")
    picks = torch.multinomial(logits.softmax(-1), sample_size, replacement=True)
    return picks.to(torch_dtype(dtype))


KERNELS: dict[str, Kernel] = {
    "Bernoulli": lambda x, *, dtype: _empty(x, dtype).bernoulli_(x),
    "Multinomial": multinomial,
    "RandomNormal": lambda *, shape, dtype, mean, scale: torch.normal(
        mean, scale, shape, dtype=torch_dtype(dtype)
    ),
    "RandomNormalLike": lambda x, *, dtype, mean, scale: _empty(x, dtype).normal_(mean, scale),
    "RandomUniform": lambda *, shape, dtype, low, high: torch.empty(shape, dtype=torch_dtype(dtype)).uniform_(
        low, high
    ),
    "RandomUniformLike": lambda x, *, dtype, low, high: _empty(x, dtype).uniform_(low, high),
}
