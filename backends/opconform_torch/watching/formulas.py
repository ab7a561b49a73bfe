"""ATen operations that have no rule, written in those that have.

A formula takes the operation's arguments under their names in its schema, with `input` for `self`, and as
`result` the dtype and the shape of what it returned. Like the kernels, it keeps float32 inside.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

aten = torch.ops.aten
Result = tuple[torch.dtype, tuple[int, ...]]
# From what the kernel returned and its arguments, what the formula's results are compared with.
Shown = Callable[[Any, Mapping[str, Any]], Any]


def _wide(x: Tensor) -> Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def _softmax(input: Tensor, dim: int, result: Result, **_: Any) -> Tensor:
    return input.to(result[0]).softmax(dim)


def _log_softmax(input: Tensor, dim: int, result: Result, **_: Any) -> Tensor:
    return input.to(result[0]).log_softmax(dim)


def _safe_softmax(input: Tensor, dim: int, result: Result, **_: Any) -> Tensor:
    is_masked = input.isneginf().all(dim, keepdim=True)
    return input.to(result[0]).masked_fill(is_masked, 0).softmax(dim).masked_fill(is_masked, 0)


def _softmax_backward(grad_output: Tensor, output: Tensor, dim: int, result: Result, **_: Any) -> Tensor:
    g, y = _wide(grad_output), _wide(output)
    return (y * (g - (g * y).sum(dim, keepdim=True))).to(result[0])


def _log_softmax_backward(grad_output: Tensor, output: Tensor, dim: int, result: Result, **_: Any) -> Tensor:
    g = _wide(grad_output)
    return (g - _wide(output).exp() * g.sum(dim, keepdim=True)).to(result[0])


def _tanh_backward(grad_output: Tensor, output: Tensor, **_: Any) -> Tensor:
    return grad_output * (1 - output * output)


def _sigmoid_backward(grad_output: Tensor, output: Tensor, **_: Any) -> Tensor:
    return grad_output * (1 - output) * output


def _threshold_backward(grad_output: Tensor, input: Tensor, threshold: float, **_: Any) -> Tensor:
    return torch.where(input <= threshold, 0, grad_output)


def _dropout_backward(grad_output: Tensor, mask: Tensor, scale: float, **_: Any) -> Tensor:
    return grad_output * mask * scale


def _embedding_backward(
    grad_output: Tensor, indices: Tensor, padding_idx: int, scale_grad_by_freq: bool, result: Result, **_: Any
) -> Tensor:
    places = indices.reshape(-1).long()
    rows = grad_output.reshape(len(places), -1).masked_fill((places == padding_idx)[:, None], 0)
    if scale_grad_by_freq:
        rows = rows / (places[:, None] == places).sum(1, keepdim=True)
    return rows.new_zeros(result[1]).index_add(0, places, rows)


def _slice_backward(
    grad_output: Tensor, dim: int, start: int, end: int, step: int, result: Result, **_: Any
) -> Tensor:
    return grad_output.new_zeros(result[1]).slice_scatter(grad_output, dim, start, end, step)


def _select_backward(grad_output: Tensor, dim: int, index: int, result: Result, **_: Any) -> Tensor:
    return grad_output.new_zeros(result[1]).select_scatter(grad_output, dim, index)


def _nll_loss(
    input: Tensor, target: Tensor, weight: Any, reduction: int, ignore_index: int, **_: Any
) -> Tensor:
    loss: Tensor = aten.nll_loss_nd(input, target, weight, reduction, ignore_index)
    return loss


def _max_pool(rank: int) -> tuple[Callable[..., Any], Shown]:
    """Of equal maxima any index is right, so the indices are judged by the elements that they name."""

    def formula(
        input: Tensor, kernel_size: Any, stride: Any, padding: Any, dilation: Any, ceil_mode: bool, **_: Any
    ) -> Any:
        y = getattr(F, f"max_pool{rank}d")(
            input, kernel_size, stride or kernel_size, padding, dilation, ceil_mode
        )
        return {"values": y, "at_the_indices": y.clone()}

    def shown(returned: Any, given: Mapping[str, Any]) -> Any:
        y, places = returned
        named = given["self"].flatten(-rank).gather(-1, places.flatten(-rank))
        return {"values": y, "at_the_indices": named.reshape(y.shape)}

    return formula, shown


def _max_pool_backward(rank: int) -> Callable[..., Tensor]:
    def formula(grad_output: Tensor, indices: Tensor, result: Result, **_: Any) -> Tensor:
        zeros = grad_output.new_zeros(result[1]).flatten(-rank)
        return zeros.scatter_add(-1, indices.flatten(-rank), grad_output.flatten(-rank)).reshape(result[1])

    return formula


def _norms(input: list[Tensor], ord: float, dtype: Any = None, **_: Any) -> list[Tensor]:
    return [torch.linalg.vector_norm(x, ord, dtype=dtype) for x in input]


def _arange(input: Tensor, end: float, result: Result, start: float = 0, step: float = 1, **_: Any) -> Tensor:
    count = max(math.ceil((end - start) / step), 0)
    values = torch.tensor([start + step * place for place in range(count)], dtype=torch.float64)
    return (input.double() + values).to(result[0])


def _filled(value: Any) -> Callable[..., Tensor]:
    """`value` is a number, or the name of the argument that holds one."""
    return lambda input, result, **given: input.new_full(result[1], given.get(value, value), dtype=result[0])


def _first(returned: Any, given: Mapping[str, Any]) -> Any:
    return returned[0]


FORMULAS: dict[str, tuple[Callable[..., Any], Shown | None]] = {
    "_softmax": (_softmax, None),
    "_log_softmax": (_log_softmax, None),
    "_safe_softmax": (_safe_softmax, None),
    "_softmax_backward_data": (_softmax_backward, None),
    "_log_softmax_backward_data": (_log_softmax_backward, None),
    "tanh_backward": (_tanh_backward, None),
    "sigmoid_backward": (_sigmoid_backward, None),
    "threshold_backward": (_threshold_backward, None),
    "native_dropout_backward": (_dropout_backward, None),
    "embedding_dense_backward": (_embedding_backward, None),
    "slice_backward": (_slice_backward, None),
    "select_backward": (_select_backward, None),
    **dict.fromkeys(("nll_loss_forward", "nll_loss2d_forward"), (_nll_loss, _first)),
    **{f"max_pool{rank}d_with_indices": _max_pool(rank) for rank in (2, 3)},
    **{f"max_pool{rank}d_with_indices_backward": (_max_pool_backward(rank), None) for rank in (2, 3)},
    "_foreach_norm": (_norms, None),
    "arange": (_arange, None),
    **{
        name: (_filled(value), None)
        for name, value in (("zeros", 0), ("ones", 1), ("full", "fill_value"), ("scalar_tensor", "s"))
    },
}
