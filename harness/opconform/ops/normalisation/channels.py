"""Normalisation layers with a scale and a bias for each channel."""

import math
from typing import Any

from opconform.ops.accuracy import everywhere, kept_in, unspecified
from opconform.ops.core import Tensor, composite, op, require
from opconform.ops.normalisation.standardise import (
    STASH_TYPES,
    Standardiser,
    centred_on,
    moments,
    product,
    scaled,
)
from opconform.ops.reductions.logarithms import at_least_float32


def _channels(x: Tensor) -> int:
    return x.shape[1] if x.ndim > 1 else 1


def _check_per_channel(x: Tensor, **parameters: Tensor) -> None:
    for name, value in parameters.items():
        require(
            value.shape == (_channels(x),),
            f"{name} must have shape [{_channels(x)}], not {list(value.shape)}",
        )


def _along_channels(parameter: Tensor, x: Tensor) -> Tensor:
    return parameter.reshape(parameter.shape + (1,) * (x.ndim - 2))


def _other_axes(x: Tensor) -> tuple[int, ...]:
    return (0, *range(2, x.ndim))


def _channel_totals(x: Tensor) -> Tensor:
    return at_least_float32(x).sum(_other_axes(x)).reshape([_channels(x)])


def _in_groups(x: Tensor, groups: int) -> Tensor:
    """As [sample, group, channel, place]."""
    return x.reshape([x.shape[0], groups, x.shape[1] // max(groups, 1), math.prod(x.shape[2:])])


def _by_groups(x: Tensor, scale: Tensor, bias: Tensor, groups: int, standardise: Standardiser) -> Tensor:
    _check_per_channel(x, scale=scale, bias=bias)
    value = standardise(_in_groups(x, groups)).value.reshape(x.shape)
    return scaled(value, _along_channels(scale, x), _along_channels(bias, x))


def _group_gradient(
    g: Tensor,
    y: Tensor,
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    index: int,
    epsilon: float,
    num_groups: int | None = None,
    stash_type: int | None = None,
) -> Tensor:
    groups, standardise = num_groups or x.shape[1], Standardiser((2, 3), epsilon, stash_type)
    if index == 0:
        upstream = _in_groups(product(g, _along_channels(scale, x)), groups)
        return standardise.input_gradient(upstream, _in_groups(x, groups)).reshape(x.shape)
    if index == 1:
        rows = _in_groups(x, groups)
        return standardise.scale_gradient(_in_groups(g, groups), rows, (*rows.shape[1:3], 1)).reshape(
            scale.shape
        )
    # Samples are independent, so a kernel may store each one's total before it adds them.
    return _channel_totals(kept_in(at_least_float32(g).sum(range(2, x.ndim)), x.dtype))


@composite(
    "GroupNormalization", since=21, gradient=(_group_gradient,) * 3, choices={"stash_type": STASH_TYPES}
)
def group_normalization(
    x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float, num_groups: int, stash_type: int
) -> Tensor:
    require(x.ndim >= 2, "X needs a batch axis and a channel axis")
    require(
        num_groups > 0 and x.shape[1] % num_groups == 0,
        f"{x.shape[1]} channels do not make {num_groups} groups",
    )
    return _by_groups(x, scale, bias, num_groups, Standardiser((2, 3), epsilon, stash_type))


@composite("GroupNormalization", since=18, until=20)
def group_normalization_by_groups(
    x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float, num_groups: int
) -> Tensor:
    """It had a scale and a bias for each group."""
    require(x.ndim >= 2, "X needs a batch axis and a channel axis")
    require(scale.shape == bias.shape == (num_groups,), f"scale and bias must have shape [{num_groups}]")
    require(
        num_groups > 0 and x.shape[1] % num_groups == 0,
        f"{x.shape[1]} channels do not make {num_groups} groups",
    )
    whole = x.reshape((x.shape[0], num_groups, math.prod(x.shape[1:]) // num_groups))
    return op.GroupNormalization(whole, scale, bias, epsilon=epsilon, num_groups=num_groups).reshape(x.shape)


@composite("InstanceNormalization", gradient=(_group_gradient,) * 3)
def instance_normalization(x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float) -> Tensor:
    require(x.ndim >= 3, "input needs a batch axis, a channel axis and at least one more")
    return _by_groups(x, scale, bias, x.shape[1], Standardiser((2, 3), epsilon))


def _by_given_statistics(x: Tensor, mean: Tensor, variance: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    """The centred value and the inverse deviation."""
    x = at_least_float32(x)
    stored_as = variance.dtype
    mean, variance = (_along_channels(part, x).to(x.dtype) for part in (mean, variance))
    inverse = kept_in(1 / op.Sqrt(variance + epsilon), stored_as)
    return centred_on(x, mean), inverse


def _batch_gradient(
    upstream: tuple[Tensor, ...],
    y: Any,
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    index: int,
    epsilon: float,
    training_mode: int,
) -> Tensor:
    g, standardise = upstream[0], Standardiser(_other_axes(x), epsilon)
    if index == 2:
        return _channel_totals(g)
    spread = _along_channels(scale, x)
    if training_mode and index == 0:
        return standardise.input_gradient(product(g, spread), x)
    if training_mode:
        return standardise.scale_gradient(g, x, spread.shape).reshape(scale.shape)
    centred, inverse = _by_given_statistics(x, mean, variance, epsilon)
    if index == 0:
        return product(product(g, spread), inverse)
    return _channel_totals(product(g, centred)) * inverse.reshape(scale.shape)


def _blended(running: Tensor, current: Tensor, momentum: float) -> Tensor:
    old, new = at_least_float32(running) * momentum, current.reshape(running.shape) * (1 - momentum)
    return kept_in(old, running.dtype) + kept_in(new, running.dtype).to(old.dtype)


_VARIANCES = {"uniform": [0.25, 4]}


# The statistics are state, not parameters: no framework trains them by a gradient.
@composite(
    "BatchNormalization",
    since=14,
    gradient=(_batch_gradient,) * 3,
    no_gradient=("input_mean", "input_var", "running_mean", "running_var"),
    default_outputs=lambda *, training_mode: (
        ("Y", "running_mean", "running_var") if training_mode else ("Y",)
    ),
    domain={"input_var": _VARIANCES},
)
def batch_normalization(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float,
    momentum: float,
    training_mode: int,
    outputs: int,
) -> tuple[Tensor, ...]:
    require(x.ndim >= 1, "X needs a batch axis")
    _check_per_channel(x, scale=scale, B=bias, input_mean=mean, input_var=variance)
    scale, bias = _along_channels(scale, x), _along_channels(bias, x)
    if not training_mode:
        return (scaled(product(*_by_given_statistics(x, mean, variance, epsilon)), scale, bias),)
    require(outputs == 3, "training mode has three outputs")
    current = moments(at_least_float32(x), _other_axes(x))
    y = scaled(current.centred / op.Sqrt(current.variance + epsilon), scale, bias)
    return y, _blended(mean, current.mean, momentum), _blended(variance, current.variance, momentum)


@composite(
    "BatchNormalization",
    since=9,
    until=13,
    no_gradient=("mean", "var", "saved_mean", "saved_var"),
    domain={"var": _VARIANCES},
)
def batch_normalization_by_outputs(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    var: Tensor,
    *,
    epsilon: float,
    momentum: float,
    outputs: int,
) -> tuple[Tensor, ...]:
    """Asking for more than Y meant training. What the saved statistics hold was never specified."""
    require(outputs in (1, 5), "it has one output, or all five")
    training = outputs > 1
    results = op.BatchNormalization(
        x,
        scale,
        bias,
        mean,
        var,
        epsilon=epsilon,
        momentum=momentum,
        training_mode=int(training),
        outputs=1 + 2 * training,
    )
    return (*results, *(unspecified(op.Identity(saved), everywhere) for saved in (mean, var)))
