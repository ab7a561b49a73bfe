from typing import Any

import torch
from torch import Tensor

from opconform import Kernel, Unsupported
from opconform_torch.kernels.elementwise import torch_dtype


def _generator(seed: float | None, device: torch.device) -> torch.Generator | None:
    return None if seed is None else torch.Generator(device).manual_seed(hash(seed))


def _drawn(method: str, like: Tensor, dtype: int | None, seed: float | None, *settings: Any) -> Tensor:
    y = torch.empty_like(like, dtype=None if dtype is None else torch_dtype(dtype))
    return getattr(y, method)(*settings, generator=_generator(seed, y.device))


def multinomial(logits: Tensor, *, sample_size: int, dtype: int, seed: float | None) -> Tensor:
    if logits.ndim != 2:
        raise Unsupported("torch's multinomial takes a single row too")
    generator = _generator(seed, logits.device)
    return torch.multinomial(logits.softmax(-1), sample_size, True, generator=generator).to(
        torch_dtype(dtype)
    )


def normal(x: Tensor, *, dtype: int | None, seed: float | None, mean: float, scale: float) -> Tensor:
    return _drawn("normal_", x, dtype, seed, mean, scale)


def uniform(x: Tensor, *, dtype: int | None, seed: float | None, low: float, high: float) -> Tensor:
    return _drawn("uniform_", x, dtype, seed, low, high)


KERNELS: dict[str, Kernel] = {
    "Bernoulli": lambda x, *, dtype, seed: _drawn("bernoulli_", x, dtype, seed, x),
    "Multinomial": multinomial,
    "RandomNormal": lambda *, shape, dtype, seed, mean, scale: _drawn(
        "normal_", torch.empty(shape), dtype, seed, mean, scale
    ),
    "RandomNormalLike": normal,
    "RandomUniform": lambda *, shape, dtype, seed, low, high: _drawn(
        "uniform_", torch.empty(shape), dtype, seed, low, high
    ),
    "RandomUniformLike": uniform,
}
