"""Losses over classes."""

import math
from functools import partial

import numpy as np

from opconform.ops.accuracy import (
    Error,
    coarsest_rounding,
    revised_for_bounds,
    unspecified,
    where_zero,
    with_gradient_hint,
)
from opconform.ops.accuracy.hints import stored_as_a_factor
from opconform.ops.core import Tensor, composite, op, require
from opconform.ops.reductions.logarithms import at_least_float32

_REDUCTIONS = {"reduction": ("none", "sum", "mean")}


def _check(scores: Tensor, labels: Tensor, weights: Tensor | None, ignore_index: int | None) -> None:
    require(scores.ndim >= 2, "the scores need a batch axis and a class axis")
    batch, classes, *rest = scores.shape
    require(classes > 0, "there must be at least one class")
    require(
        labels.shape == (batch, *rest),
        f"the labels must have shape {[batch, *rest]}, not {list(labels.shape)}",
    )
    require(weights is None or weights.shape == (classes,), f"the weights must have shape [{classes}]")
    known = ((labels.array >= 0) & (labels.array < classes)) | (labels.array == ignore_index)
    require(np.all(known), f"a label must be one of the {classes} classes, or ignore_index")


def _as_stored(share: Tensor) -> Tensor:
    """The upstream gradient over the total weight. A backward kernel may store both that and the total.

    Twins leave that to the verdict, which allows any tensor such a factor.
    """
    return revised_for_bounds(share, _with_two_roundings)


def _with_two_roundings(share: Tensor) -> Error:
    error: Error = share.error.plus(Error(math.sqrt(2) * coarsest_rounding(share, share.array)))
    return error


# Class weights are constants of the loss: ONNX marks them as not differentiable.
@composite(
    "NegativeLogLikelihoodLoss",
    choices=_REDUCTIONS,
    no_gradient=("weight",),
    domain={
        "input": {"uniform": [-6, -0.05]},
        "target": {"randint": [0, 2]},
        "weight": {"uniform": [0.25, 4]},
    },
)
def negative_log_likelihood_loss(
    x: Tensor, target: Tensor, weight: Tensor | None, *, reduction: str, ignore_index: int | None
) -> Tensor:
    _check(x, target, weight, ignore_index)
    target = target.to("int64")
    counts = ~op.Equal(target, -1 if ignore_index is None else ignore_index)
    labels = op.Where(counts, target, 0)
    picked = op.GatherElements(x, labels.reshape([x.shape[0], 1, *x.shape[2:]]), axis=1).reshape(labels.shape)
    picked = at_least_float32(picked)
    if weight is None:
        weights = counts.to(picked.dtype)
        if reduction == "mean":
            picked = with_gradient_hint(picked, partial(stored_as_a_factor, dtype=x.dtype))
    else:
        weights = op.Where(counts, op.Gather(at_least_float32(weight), labels), 0)
    # Chosen, not multiplied by zero: an ignored sample may hold anything.
    losses = op.Where(counts, -picked if weight is None else -picked * weights, 0)
    if reduction == "none":
        return losses
    every = range(losses.ndim)
    if reduction == "sum":
        return losses.sum(every, keepdims=False)
    total = weights.sum(every, keepdims=False)
    summed = losses.sum(every, keepdims=False)
    mean = with_gradient_hint(summed, _as_stored) / total
    return unspecified(mean, where_zero, total)  # as ReduceMean's is, of nothing


# The log-probabilities are an output, so a kernel may store them before it takes the loss.
@composite(
    "SoftmaxCrossEntropyLoss",
    choices=_REDUCTIONS,
    no_gradient=("weights",),
    domain={"labels": {"randint": [0, 2]}, "weights": {"uniform": [0.25, 4]}},
)
def softmax_cross_entropy_loss(
    scores: Tensor, labels: Tensor, weights: Tensor | None, *, reduction: str, ignore_index: int | None
) -> tuple[Tensor, Tensor]:
    _check(scores, labels, weights, ignore_index)
    log_prob = op.LogSoftmax(scores, axis=1)
    loss = op.NegativeLogLikelihoodLoss(
        log_prob, labels, weights, reduction=reduction, ignore_index=ignore_index
    )
    return loss, log_prob
