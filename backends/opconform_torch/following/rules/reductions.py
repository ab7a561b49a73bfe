"""Operations along axes."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch

from opconform import Tensor, dtypes, op
from opconform_torch.arrays import array_of

Results = Sequence[torch.Tensor]


def _axes(x: Tensor, dim: Any) -> list[int]:
    listed = [dim] if isinstance(dim, int) else dim or range(x.ndim)
    return [axis % x.ndim for axis in listed] if x.ndim else []


def _reduction(name: str) -> Callable[..., Tensor]:
    def rule(x: Tensor, dim: Any = None, keepdim: bool = False, *, to: str) -> Tensor:
        return getattr(op, name)(x.to(to), _axes(x, dim))

    return rule


def _truth(name: str) -> Callable[..., Tensor | None]:
    def rule(x: Tensor, dim: Any = None, keepdim: bool = False) -> Tensor | None:
        return None if dim == [] else getattr(op, name)(x.to("bool"), _axes(x, dim))

    return rule


def _ranked(
    x: Tensor, dim: int, count: int, first: torch.Tensor, results: Results, notebook: Any, **law: bool
) -> tuple[Tensor, ...]:
    """`count` is 1 for indices alone. The notebook may want the function to go on with other indices."""
    *values, indices = results
    if not -x.ndim <= dim < x.ndim or not x.size:
        raise ValueError("there is nothing to rank")
    axis = dim % x.ndim
    shape = (*x.shape[:axis], indices.numel() * x.shape[axis] // x.size, *x.shape[axis + 1 :])
    if (wanted := notebook.next_ranking(shape)) is not None:
        others = torch.tensor(wanted, device=indices.device)
        indices.copy_(others.reshape(indices.shape))
        if count == 2:
            for each in values:
                each.copy_(first.gather(axis, others))
    found: tuple[Tensor, ...] = notebook.ranked(
        x, array_of(indices).reshape(shape).copy(), count, axis=axis, **law
    )
    return found


def _position(largest: bool) -> Callable[..., Tensor]:
    def rule(
        x: Tensor, dim: int | None = None, keepdim: bool = False, *, results: Results, notebook: Any
    ) -> Tensor:
        x = x.reshape([x.size]) if dim is None else x
        return _ranked(x, dim or 0, 1, results[0], results, notebook, largest=largest)[0]

    return rule


def _extreme(name: str) -> Callable[..., Any]:
    def rule(
        x: Tensor, dim: int | None = None, keepdim: bool = False, *, results: Results, notebook: Any
    ) -> Any:
        value = getattr(op, f"Reduce{name}")(x, _axes(x, dim))
        if dim is None:
            return value
        return value, _position(name == "Max")(x, dim, results=results, notebook=notebook)

    return rule


def moments(x: Tensor, dim: Any, correction: float | None) -> tuple[Tensor, Tensor]:
    axes = _axes(x, dim)
    mean = op.ReduceMean(x, axes)
    count = math.prod(x.shape[axis] for axis in axes) - (1 if correction is None else correction)
    centred = (x - mean).to("float32" if x.dtype == "float16" else x.dtype)  # for the range
    return op.ReduceSumSquare(centred, axes) / max(count, 0), mean


def _spread(finish: Callable[[Tensor, Tensor], Any]) -> Callable[..., Any]:
    return lambda x, dim=None, correction=None, keepdim=False: finish(*moments(x, dim, correction))


def _norm(
    x: Tensor, ord: float = 2, dim: Any = None, keepdim: bool = False, *, to: str, notebook: Any
) -> Tensor | None:
    x, axes = x.to(to), _axes(x, dim)
    if abs(ord) == math.inf:
        return (op.ReduceMax if ord > 0 else op.ReduceMin)(abs(x), axes)
    if ord != 2:
        return op.ReduceL1(x, axes) if ord == 1 else None
    # ONNX leaves the gradient of a zero vector's norm open. torch's is 0, where a careless kernel's is NaN.
    fixed = notebook.detached(x)
    return op.ReduceL2(op.Where(op.ReduceMax(abs(fixed), axes) == 0, fixed, x), axes)


def _norm_by_its_old_name(
    x: Tensor, p: float | None = None, dim: Any = None, keepdim: bool = False, *, to: str, notebook: Any
) -> Tensor | None:
    return _norm(x, 2 if p is None else p, dim, to=to, notebook=notebook)


def _without_nan(x: Tensor) -> Tensor:
    return op.Where(op.IsNaN(x), 0, x) if dtypes.is_float(x.dtype) else x


def _top(
    x: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    first: torch.Tensor,
    results: Results,
    notebook: Any,
) -> tuple[Tensor, ...]:
    law = {"largest": largest, "is_sorted": sorted, "orders_equals": False}
    return _ranked(x, dim, 2, first, results, notebook, **law)[::-1]


def _sort(
    x: Tensor,
    stable: bool | None = None,
    dim: int = -1,
    descending: bool = False,
    *,
    first: torch.Tensor,
    results: Results,
    notebook: Any,
) -> tuple[Tensor, ...]:
    return _ranked(x, dim, 2, first, results, notebook, largest=descending, orders_equals=bool(stable))[::-1]


def _softmax(name: str) -> Callable[..., Tensor]:
    return lambda x, dim, half_to_float=False, *, to: getattr(op, name)(x.to(to), axis=dim)


RULES = {
    "sum": _reduction("ReduceSum"),
    "mean": _reduction("ReduceMean"),
    "prod": _reduction("ReduceProd"),
    "amax": _reduction("ReduceMax"),
    "amin": _reduction("ReduceMin"),
    "logsumexp": _reduction("ReduceLogSumExp"),
    "any": _truth("ReduceMax"),
    "all": _truth("ReduceMin"),
    "max": _extreme("Max"),
    "min": _extreme("Min"),
    "argmax": _position(largest=True),
    "argmin": _position(largest=False),
    "var": _spread(lambda variance, mean: variance),
    "std": _spread(lambda variance, mean: op.Sqrt(variance)),
    "var_mean": _spread(lambda variance, mean: (variance, mean)),
    "std_mean": _spread(lambda variance, mean: (op.Sqrt(variance), mean)),
    "linalg_vector_norm": _norm,
    "norm": _norm_by_its_old_name,
    "nansum": lambda x, dim=None, keepdim=False, *, to: _reduction("ReduceSum")(_without_nan(x), dim, to=to),
    "aminmax": lambda x, dim=None, keepdim=False: (
        op.ReduceMin(x, _axes(x, dim)),
        op.ReduceMax(x, _axes(x, dim)),
    ),
    "topk": _top,
    "sort": _sort,
    "cumsum": lambda x, dim, *, to: op.CumSum(x.to(to), dim),
    "cumprod": lambda x, dim, *, to: op.CumProd(x.to(to), dim),
    "logcumsumexp": lambda x, dim: op.LogCumSumExp(x, axis=dim),
    "_softmax": _softmax("Softmax"),
    "_log_softmax": _softmax("LogSoftmax"),
}
