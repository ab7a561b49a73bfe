"""Dropout, which is random in training and changes nothing otherwise."""

from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, any_value, from_shape, kept_in, moved, unspecified
from opconform.ops.core import Tensor, composite, detached, op, primitive, require
from opconform.ops.core.choices import Choice, Coin
from opconform.ops.random.draws import generator

_USUAL_RATIO = 0.5


def _drops(ratio: Any, training: Any) -> bool:
    require(
        all(v is None or v.ndim == 0 for v in (ratio, training)), "ratio and training_mode must be scalars"
    )
    if training is None or not training:
        return False
    require(ratio is None or 0 <= ratio < 1, f"ratio must be at least 0 and below 1, not {ratio}")
    return ratio is None or bool(ratio > 0)


def _is_random(ratio: Tensor | None, training: Tensor | None) -> bool:
    return training is not None and _drops(None if ratio is None else ratio.array, training.array)


def _scaled(x: Tensor, keeps: Tensor, ratio: Tensor | None) -> Tensor:
    """The scale may be stored as the data are, or as the ratio is."""
    wide = dtypes.working(x.dtype if x.dtype in dtypes.FLOATS else "float32")
    share = x.constant(_USUAL_RATIO, wide) if ratio is None else detached(ratio).to(wide)
    scale = op.Reciprocal(1 - share)
    for stored in {x.dtype, wide if ratio is None else ratio.dtype}.intersection(dtypes.FLOATS):
        scale = kept_in(scale, stored)
    y: Tensor = op.Where(keeps, x.to(wide) * scale, 0)
    return unspecified(y, _dropped_and_not_finite, x, keeps).to(x.dtype)


def _dropped_and_not_finite(y: Tensor, x: Tensor, keeps: Tensor) -> Array:
    """The formula multiplies by the mask, which gives NaN, and kernels may choose instead."""
    return np.asarray(~keeps.array & ~np.isfinite(x.array))


def _mask(x: Tensor, ratio: Tensor | None, training: Tensor | None, *, seed: int | None) -> Choice | None:
    if not _is_random(ratio, training):
        return None

    def usual() -> Array:
        return dropout(x.array, None if ratio is None else ratio.array, np.array(True), seed=seed)[1]

    def results(keeps: Tensor) -> tuple[Tensor, Tensor]:
        return _scaled(x, keeps, ratio), keeps

    return Choice(Coin(of_unset=True, may_repeat=seed is not None), ratio, "bool", x.shape, usual, results)


def _gradient(
    g: tuple[Tensor, ...], y: tuple[Tensor, ...], x: Tensor, ratio: Tensor | None, training: Tensor | None
) -> Tensor:
    if not _is_random(ratio, training):
        return g[0]
    # Without the mask, a zero does not tell whether it was kept, and any new draw is as right as the first.
    keeps = y[1] if len(y) > 1 else (y[0] != 0) | ((x == 0) & op.Dropout(x, ratio, training, outputs=2)[1])
    return _scaled(g[0], keeps, ratio)


def _unless_random(rule: Any) -> Any:
    def chosen(call: Call) -> Error:
        error: Error = (any_value if _drops(*call.arrays[1:]) else rule)(call)
        return error

    return chosen


@primitive(
    "Dropout",
    error=(_unless_random(moved(0)), _unless_random(from_shape)),
    gradient=_gradient,
    choice=_mask,
    draws=True,
    domain={"ratio": {"uniform": [0, 0.9]}, "training_mode": {"values": False}},
)
def dropout(
    x: Array, ratio: Array | None, training: Array | None, *, seed: int | None
) -> tuple[Array, Array]:
    if not _drops(ratio, training):
        return x, np.ones(x.shape, bool)
    share = _USUAL_RATIO if ratio is None else float(ratio)
    keeps = np.asarray(generator(seed).random(x.shape) >= share)
    return x * keeps * x.dtype.type(1 / (1 - share)), keeps


@composite("Dropout", since=10, until=11)
def dropout_before_training_mode(x: Tensor, *, ratio: float) -> tuple[Tensor, Tensor]:
    return op.Dropout(x, outputs=2)
