from collections.abc import Callable

import torch
from torch import Tensor

from opconform import Kernel, Unsupported
from opconform.conventions import Ints, reduction


def floats_only(name: str, reduce: Callable[[Tensor, Ints, bool], Tensor]) -> Kernel:
    def checked(x: Tensor, dims: Ints, keep: bool) -> Tensor:
        if not x.is_floating_point():
            raise Unsupported(f"torch.{name} takes only floats")
        return reduce(x, dims, keep)

    return reduction(checked)


def norm(order: int) -> Kernel:
    return floats_only(
        "linalg.vector_norm", lambda x, dims, keep: torch.linalg.vector_norm(x, order, dims, keep)
    )


def prod(x: Tensor, dims: Ints, keep: bool) -> Tensor:
    if len(dims) == 1:
        return x.prod(dims[0], keep, dtype=x.dtype)
    if len(dims) < x.ndim:
        raise Unsupported("torch.prod takes one axis or all")
    return x.prod(dtype=x.dtype).reshape([1] * x.ndim if keep else [])


def top_k(x: Tensor, k: Tensor, *, axis: int, largest: int, sorted: int) -> tuple[Tensor, ...]:
    return tuple(torch.topk(x, int(k), axis, bool(largest), bool(sorted)))


KERNELS: dict[str, Kernel] = {
    "ArgMax": lambda x, *, axis, keepdims: torch.argmax(x, axis, bool(keepdims)),
    "ArgMin": lambda x, *, axis, keepdims: torch.argmin(x, axis, bool(keepdims)),
    "CumProd": lambda x, axis: torch.cumprod(x, int(axis), dtype=x.dtype),
    "CumSum": lambda x, axis: torch.cumsum(x, int(axis), dtype=x.dtype),
    "LogCumSumExp": lambda x, *, axis: torch.logcumsumexp(x, axis),
    "ReduceL1": norm(1),
    "ReduceL2": norm(2),
    "ReduceLogSumExp": reduction(torch.logsumexp),
    "ReduceMax": reduction(torch.amax),
    "ReduceMean": floats_only("mean", torch.mean),
    "ReduceMin": reduction(torch.amin),
    "ReduceProd": reduction(prod),
    "ReduceSum": reduction(lambda x, dims, keep: x.sum(dims, keep, dtype=x.dtype)),
    "TopK": top_k,
}
