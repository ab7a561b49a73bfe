"""Resize, one axis after another."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import everywhere, kept_in, off_by, where_set
from opconform.ops.core import Tensor, composite, limit_size, op, require
from opconform.ops.resampling.filters import (
    RADIUS,
    WEIGHT_NOISE,
    as_integers,
    cubic_pieces,
    interpolated_in,
    or_else,
    weighted_sum,
)
from opconform.ops.resampling.resize_axes import CROP, TRANSFORMATIONS, Axis, coordinates, resized_axes

ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "round_prefer_floor": lambda at: np.ceil(at - 0.5),
    "round_prefer_ceil": lambda at: np.floor(at + 0.5),
    "floor": np.floor,
    "ceil": np.ceil,
}


def _along(values: Array, x: Tensor, axis: Axis) -> Array:
    """`values`, shaped to broadcast from that axis of `x` on."""
    return values.reshape(values.shape + (1,) * (x.ndim - axis.number - 1))


def _read(x: Tensor, axis: Axis, pixels: Array) -> Tensor:
    return op.Gather(x, np.clip(pixels, 0, axis.length - 1).astype(np.int64), axis=axis.number)


def _nearest(x: Tensor, axis: Axis, at: Array, doubt: Array, nearest_mode: str) -> Tensor:
    pixel, low, high = (ROUNDINGS[nearest_mode](at + shift) for shift in (0, -doubt, doubt))
    y = _read(x, axis, pixel)
    if np.array_equal(low, high):
        return y
    other = np.where(pixel == low, high, low)
    differs = np.clip(other, 0, axis.length - 1) != np.clip(pixel, 0, axis.length - 1)
    return or_else(y, _read(x, axis, other), where_set, x.constant(_along(differs, x, axis), "bool"))


def _filtered(
    x: Tensor,
    axis: Axis,
    at: Array,
    doubt: Array,
    stored_as: str,
    *,
    mode: str,
    antialias: int,
    cubic_coeff_a: float,
    exclude_outside: int,
    **others: Any,
) -> Tensor:
    """Pixels past the edge repeat it, unless they are excluded.

    A 16-bit kernel may keep its weights, and what it has after each axis, in 16 bits.
    """
    squeeze = min(float(axis.scale), 1.0) if antialias else 1.0
    radius = RADIUS[mode] / squeeze
    at = np.clip(at, -1, axis.length)  # only a crop goes farther, and is then extrapolated
    # At an edge, kernels still read two pixels, one of them with no weight.
    first = np.minimum(np.ceil(at - doubt - radius), axis.length - 2)[:, None]
    last = np.maximum(np.floor(at + doubt + radius), 1)[:, None]
    taps = int((last - first).max()) + 1
    limit_size((len(at), taps))
    pixels = first + np.arange(taps)
    counted = (pixels >= 0) & (pixels < axis.length) if exclude_outside else True

    def weights_at(points: Array) -> Array:
        d = np.minimum(np.abs(pixels - points[:, None]) * squeeze, RADIUS[mode])
        raw = (1 - d if mode == "linear" else np.where(d <= 1, *cubic_pieces(d, cubic_coeff_a))) * counted
        total = raw.sum(1, keepdims=True)
        return _along(raw / np.where(total == 0, 1, total), x, axis)

    values = weights_at(at)
    moved = np.maximum(*(np.abs(weights_at(at + shift) - values) for shift in (-doubt, doubt)))
    noise = WEIGHT_NOISE[mode] * dtypes.FORMATS[x.dtype].roundoff * squeeze
    weights = off_by(kept_in(x.constant(values), stored_as), noise=noise * (values != 0), slack=moved)
    y = weighted_sum(_read(x, axis, np.minimum(pixels, last)), weights, [axis.number + 1])
    return kept_in(y, stored_as)


def _extrapolated(y: Tensor, axis: Axis, at: Array, doubt: Array, value: float) -> Tensor:
    past = _along(np.maximum(-at, at - (axis.length - 1)), y, axis)
    unsure = (np.abs(past) < _along(doubt, y, axis)) * 1.0
    if not ((past > 0).any() or unsure.any()):
        return y
    outside = off_by(y.constant(past > 0, "bool"), slack=unsure)
    return op.Where(outside, y.constant(value, "float32").to(y.dtype), y)


def _listed(values: Tensor | None) -> Any:
    """An empty tensor stands for an absent one, as it had to before these inputs were optional."""
    return values.static() if values is not None and values.size else None


@composite(
    "Resize",
    since=13,
    no_gradient=("roi", "scales"),
    choices={
        "mode": ("nearest", *RADIUS),
        "nearest_mode": tuple(ROUNDINGS),
        "coordinate_transformation_mode": TRANSFORMATIONS,
        "keep_aspect_ratio_policy": ("stretch", "not_larger", "not_smaller"),
        "antialias": (0, 1),
        "exclude_outside": (0, 1),
    },
)
def resize(
    x: Tensor,
    roi: Tensor | None,
    scales: Tensor | None,
    sizes: Tensor | None,
    *,
    axes: Sequence[int] | None,
    keep_aspect_ratio_policy: str,
    coordinate_transformation_mode: str,
    extrapolation_value: float,
    nearest_mode: str,
    **filtering: Any,
) -> Tensor:
    crops, picks = coordinate_transformation_mode == CROP, filtering["mode"] == "nearest"
    require(not crops or _listed(roi), f"{CROP} needs roi")
    require(not (picks and filtering["antialias"]), "antialias is for the linear and cubic modes")
    box = _listed(roi) if crops else None
    plan = resized_axes(x.shape, box, _listed(scales), _listed(sizes), axes, keep_aspect_ratio_policy)
    shape = list(x.shape)
    for axis in plan:
        shape[axis.number] = axis.resized
    limit_size(shape)
    if 0 in shape:
        return x.constant(np.zeros(shape))
    y = x.to(dtypes.working(x.dtype) if picks else interpolated_in(x.dtype))
    stored_as = x.dtype if dtypes.is_float(x.dtype) else y.dtype
    placed = [(axis, *coordinates(axis, coordinate_transformation_mode)) for axis in plan]
    for axis, at, doubt in sorted(placed, key=lambda entry: entry[0].scale):  # shrink before growing
        # A kernel may interpolate along an image's axis that stays as it is, but not across channels.
        if np.array_equal(at, np.arange(axis.length)) and (picks or axis.number < min(2, x.ndim - 2)):
            continue
        before = y
        if picks:
            y = _nearest(y, axis, at, doubt, nearest_mode)
        else:
            y = _filtered(y, axis, at, doubt, stored_as, **filtering)
        if axis.resized == axis.length and axis.scale != 1 and not crops:
            # The specification's text takes the scale from the sizes, and its tests from `scales`.
            y = or_else(y, before, everywhere)
    if stored_as != x.dtype:
        y = as_integers(y, x.dtype, truncated=False)
    if crops:
        for axis, at, doubt in placed:
            y = _extrapolated(y, axis, at, doubt, extrapolation_value)
    return y
