"""Normalisation layers, with the statistics that they return or keep."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform import Tensor, dtypes, op
from opconform_torch.following.rules.pointwise import rsqrt, scaled, wide
from opconform_torch.following.rules.reductions import moments

Ints = Sequence[int]
Shapes = Sequence[tuple[int, ...]]
Replace = Callable[[str, Tensor], None]


def _parameters(x: Tensor, shape: Ints, weight: Tensor | None, bias: Tensor | None) -> list[Tensor]:
    """All in one dtype. Those that are absent change nothing."""
    dtype = dtypes.promoted(*(each.dtype for each in (x, weight, bias) if each is not None))
    filled = (
        x.constant(np.full(shape, n), dtype) if each is None else each.to(dtype)
        for each, n in ((weight, 1), (bias, 0))
    )
    return [x.to(dtype), *filled]


def _stash(x: Tensor) -> int:
    return dtypes.ONNX_CODES[dtypes.working(x.dtype)]


def _layer_norm_with_statistics(
    x: Tensor, normalized_shape: Ints, weight: Tensor | None, bias: Tensor | None, eps: float
) -> tuple[Tensor, Tensor, Tensor] | None:
    if x.dtype == "float64":  # ONNX's keeps its statistics in float32 at best
        return None
    x, scale, shift = _parameters(x, normalized_shape, weight, bias)
    return op.LayerNormalization(
        x, scale, None if bias is None else shift, axis=-len(normalized_shape), epsilon=eps, outputs=3
    )


def _layer_norm(
    x: Tensor,
    normalized_shape: Ints,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    cudnn_enable: bool = True,
) -> Tensor | None:
    results = _layer_norm_with_statistics(x, normalized_shape, weight, bias, eps)
    return results[0] if results else None


def _native_layer_norm(
    x: Tensor, normalized_shape: Ints, weight: Any, bias: Any, eps: float, *, notebook: Any
) -> tuple[Tensor, ...] | None:
    results = _layer_norm_with_statistics(x, normalized_shape, weight, bias, eps)
    return (results[0], *map(notebook.detached, results[1:])) if results else None


def _rms_norm(x: Tensor, normalized_shape: Ints, weight: Any = None, eps: float | None = None) -> Tensor:
    eps = 2 * dtypes.FORMATS[dtypes.working(x.dtype)].roundoff if eps is None else eps
    x, scale, _ = _parameters(x, normalized_shape, weight, None)
    return op.RMSNormalization(x, scale, axis=-len(normalized_shape), epsilon=eps, stash_type=_stash(x))


def _group_norm(
    x: Tensor,
    num_groups: int,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    cudnn_enabled: bool = True,
) -> Tensor:
    operands = _parameters(x, x.shape[1:2], weight, bias)
    return op.GroupNormalization(*operands, num_groups=num_groups, epsilon=eps, stash_type=_stash(x))


def _inverse_deviation(variance: Tensor, eps: float) -> Tensor:
    return rsqrt(wide(variance, variance.dtype) + eps, to=variance.dtype)


def _group_norm_with_statistics(
    x: Tensor, weight: Any, bias: Any, N: int, C: int, HxW: int, group: int, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    variance, mean = moments(wide(x, x.dtype).reshape((N, group, C // group * HxW)), 2, correction=0)
    return (
        _group_norm(x.reshape((N, C, HxW)), group, weight, bias, eps),
        mean,
        _inverse_deviation(variance, eps),
    )


class BatchNorm(NamedTuple):
    y: Tensor
    saved: tuple[Tensor, Tensor]  # the mean and the inverse deviation that it used
    running: dict[str, Tensor]  # those that there are, as they are afterwards


def _running(x: Tensor, mean: Tensor, variance: Tensor, momentum: float, **old: Any) -> dict[str, Tensor]:
    count = x.size // x.shape[1]
    unbiased = wide(variance, variance.dtype) * (count / (count - 1) if count > 1 else math.nan)
    batch = {"running_mean": mean, "running_var": unbiased}
    return {
        name: scaled(value, 1 - momentum, value.dtype)
        + scaled(batch[name].reshape(value.shape), momentum, value.dtype)
        for name, value in old.items()
        if value is not None
    }


def _batch_norm(
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
    notebook: Any,
) -> BatchNorm:
    operands = _parameters(x, x.shape[1:2], weight, bias)
    _, variance, mean = _parameters(x, x.shape[1:2], running_var, running_mean)
    old = {"running_mean": running_mean, "running_var": running_var}
    if training and x.size:  # an empty batch changes no statistics
        y, mean, variance = op.BatchNormalization(
            *operands, mean, variance, epsilon=eps, momentum=0.0, training_mode=1, outputs=3
        )
        running = _running(x, mean, variance, momentum, **old)
    else:
        y = op.BatchNormalization(*operands, mean, variance, epsilon=eps)
        running = {name: value for name, value in old.items() if value is not None}
    saved = notebook.detached(mean), notebook.detached(_inverse_deviation(variance, eps))
    return BatchNorm(y, saved, {name: notebook.detached(value) for name, value in running.items()})


def _batch_norm_rule(running: str, always_training: bool | None = None) -> Callable[..., tuple[Tensor, ...]]:
    """torch's many batch norms differ in their arguments, and in what becomes of the `running` statistics.

    They are "hidden" where the schema does not say that they change, "written" where it does, "returned"
    after the other results, or "kept". Those results are y, what is saved, and perhaps cuDNN's scratch space.
    """

    def rule(
        x: Tensor,
        weight: Tensor | None,
        bias: Tensor | None,
        running_mean: Tensor | None = None,
        running_var: Tensor | None = None,
        training: bool = False,
        momentum: float = 0.0,
        eps: float = 0.0,
        cudnn_enabled: bool = True,
        exponential_average_factor: float | None = None,
        epsilon: float | None = None,
        *,
        shapes: Shapes,
        replace: Replace,
        notebook: Any,
    ) -> tuple[Tensor, ...]:
        training = training if always_training is None else always_training
        momentum = momentum if exponential_average_factor is None else exponential_average_factor
        eps = eps if epsilon is None else epsilon
        found = _batch_norm(x, weight, bias, running_mean, running_var, training, momentum, eps, notebook)
        if running == "hidden" and training:
            for name, value in found.running.items():
                replace(name, value)
        before = [*found.running.values()] if running == "written" else []
        after = [*found.running.values()] if running == "returned" else []
        own = shapes[len(before) : len(shapes) - len(after)]
        # Outside training the CPU saves nothing.
        saved = [value if math.prod(shape) else x.constant([]) for value, shape in zip(found.saved, own[1:])]
        scratch = [x.constant(np.zeros(shape), "uint8") for shape in own[3:]]
        return (*before, found.y, *saved, *scratch, *after)

    return rule


def _update_statistics(
    x: Tensor, running_mean: Any, running_var: Any, momentum: float, *, replace: Replace, notebook: Any
) -> tuple[Tensor, Tensor]:
    variance, mean = moments(wide(x, x.dtype), [0, *range(2, x.ndim)], correction=0)
    running = _running(x, mean, variance, momentum, running_mean=running_mean, running_var=running_var)
    for name, value in running.items():
        replace(name, notebook.detached(value))
    return mean, variance


RULES = {
    "layer_norm": _layer_norm,
    "native_layer_norm": _native_layer_norm,
    "rms_norm": _rms_norm,
    "group_norm": _group_norm,
    "native_group_norm": _group_norm_with_statistics,
    **dict.fromkeys(
        ("batch_norm", "native_batch_norm", "cudnn_batch_norm", "miopen_batch_norm"),
        _batch_norm_rule("hidden"),
    ),
    "_native_batch_norm_legit": _batch_norm_rule("written"),
    "_native_batch_norm_legit_functional": _batch_norm_rule("returned"),
    "_native_batch_norm_legit_no_training": _batch_norm_rule("kept", always_training=False),
    "_batch_norm_with_update": _batch_norm_rule("written", always_training=True),
    "_batch_norm_with_update_functional": _batch_norm_rule("returned", always_training=True),
    "_batch_norm_no_update": _batch_norm_rule("kept", always_training=False),
    "batch_norm_update_stats": _update_statistics,
}
