"""Losses. The catalogue has those of classes; the others are written as torch's manual has them."""

from collections.abc import Callable
from typing import Any

from opconform import Tensor, dtypes, op

_REDUCTIONS = ("none", "mean", "sum")


def _of_classes(name: str) -> Callable[..., Tensor | None]:
    def rule(
        x: Tensor, target: Tensor, weight: Any = None, reduction: int = 1, ignore_index: int = -100
    ) -> Any:
        if dtypes.is_float(target.dtype):
            return None
        if x.ndim == 1:
            x, target = x.reshape((1, x.size)), target.reshape([1])
        return getattr(op, name)(
            x, target, weight, reduction=_REDUCTIONS[reduction], ignore_index=ignore_index
        )

    return rule


def _reduced(losses: Tensor, reduction: int) -> Tensor:
    if _REDUCTIONS[reduction] == "none":
        return losses
    return op.ReduceMean(losses) if _REDUCTIONS[reduction] == "mean" else op.ReduceSum(losses)


def _mse_loss(x: Tensor, target: Tensor, reduction: int = 1) -> Tensor:
    return _reduced((gap := x - target) * gap, reduction)


def _binary_cross_entropy_with_logits(
    x: Tensor,
    target: Tensor,
    weight: Any = None,
    pos_weight: Any = None,
    reduction: int = 1,
    *,
    notebook: Any,
) -> Tensor:
    """The loss is written twice, since kernels take its gradient as sigmoid(x) - target, which cancels."""
    if pos_weight is None:
        value, for_gradient = (1 - target) * x + op.Softplus(-x), op.Softplus(x) - target * x
    else:
        positive = pos_weight * target
        value = (1 - target) * x + op.Softplus(-x) * ((pos_weight - 1) * target + 1)
        for_gradient = op.Softplus(x) * (positive + 1 - target) - positive * x
    losses = notebook.in_place_of(for_gradient, value)
    return _reduced(losses if weight is None else losses * weight, reduction)


RULES = {
    "cross_entropy_loss": _of_classes("SoftmaxCrossEntropyLoss"),
    **dict.fromkeys(("nll_loss", "nll_loss2d", "nll_loss_nd"), _of_classes("NegativeLogLikelihoodLoss")),
    "mse_loss": _mse_loss,
    "binary_cross_entropy_with_logits": _binary_cross_entropy_with_logits,
}
