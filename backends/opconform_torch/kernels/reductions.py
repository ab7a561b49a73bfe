from collections.abc import Callable

import torch
from torch import Tensor

from opconform import Kernel


def reduction(reduce: Callable[[Tensor, list[int], bool], Tensor]) -> Kernel:
    def kernel(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Tensor:
        dims = [] if axes is None else axes.tolist()
        if not dims and noop_with_empty_axes:  # torch reads no axes as all, so give it one of size 1
            return reduce(x.unsqueeze(0), [0], False)
        return reduce(x, dims or list(range(x.ndim)), bool(keepdims))

    return kernel


KERNELS: dict[str, Kernel] = {
    "ReduceMax": reduction(torch.amax),
    "ReduceSum": reduction(lambda x, dims, keep: x.sum(dims, keep, dtype=x.dtype)),
}
