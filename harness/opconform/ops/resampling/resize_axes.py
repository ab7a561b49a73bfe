"""Where each element of Resize's result lies in its input."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.core import checked_axes, disputed, require
from opconform.ops.resampling.filters import COORDINATE_ROUNDINGS

HALF = Fraction(1, 2)
CROP = "tf_crop_and_resize"
TRANSFORMATIONS = (
    "half_pixel",
    "half_pixel_symmetric",
    "pytorch_half_pixel",
    "align_corners",
    "asymmetric",
    CROP,
)


class Axis(NamedTuple):
    number: int
    length: int
    resized: int
    scale: Fraction  # as given or implied, and not always resized / length
    start: Fraction
    end: Fraction


def _numbers(name: str, values: Sequence[float], count: int) -> list[Fraction]:
    require(np.shape(values) == (count,), f"{name} must have shape [{count}], not {list(np.shape(values))}")
    require(np.isfinite(values).all(), f"{name} must be finite")
    return [Fraction(value) for value in values]


def resized_axes(
    shape: Sequence[int],
    roi: Sequence[float] | None,
    scales: Sequence[float] | None,
    sizes: Sequence[int] | None,
    axes: Sequence[int] | None,
    policy: str,
) -> list[Axis]:
    """`roi` is None unless it takes effect. Raises InvalidInput."""
    indices = checked_axes(range(len(shape)) if axes is None else axes, len(shape))
    require(indices, "there must be an axis to resize")
    require((scales is None) != (sizes is None), "exactly one of scales and sizes must be given")
    count, lengths = len(indices), [shape[index] for index in indices]
    box = [Fraction(0)] * count + [Fraction(1)] * count if roi is None else _numbers("roi", roi, 2 * count)
    if sizes is None:
        assert scales is not None
        require(policy == "stretch", "keep_aspect_ratio_policy needs sizes")
        factors = _numbers("scales", scales, count)
        require(min(factors) > 0, f"scales {list(scales)} must be positive")
        # It does in the text, but not in shape inference or the reference.
        whole = roi is None or disputed("roi does not enter the size")
        widths = [
            n * (1 if whole else end - start) * f
            for n, start, end, f in zip(lengths, box, box[count:], factors)
        ]
        # Scales are float32, and so is this product: 10 * 0.7 is 7.
        resized = [math.floor(np.float32(min(float(width), 2.0**62))) for width in widths]
        if (exact := list(map(math.floor, widths))) != resized and disputed(
            "length times scale is not rounded"
        ):
            resized = exact
    else:
        resized = [int(size) for size in _numbers("sizes", sizes, count)]
        require(
            all(bool(n) == bool(m) for n, m in zip(lengths, resized)), f"{lengths} cannot become {resized}"
        )
        factors = [Fraction(m, n) if n else Fraction(1) for n, m in zip(lengths, resized)]
        if policy != "stretch":
            factors = [(min if policy == "not_larger" else max)(factors)] * count
            resized = [math.floor(factors[0] * n + HALF) for n in lengths]
    require(min(resized) >= 0 and min(factors) > 0, f"sizes {resized} cannot be negative")
    return [Axis(*entry) for entry in zip(indices, lengths, resized, factors, box, box[count:])]


def _line(axis: Axis, transformation: str) -> tuple[Fraction, list[Fraction]]:
    """The step from one coordinate to the next, and the terms that add up to the first."""
    step, last = 1 / axis.scale, axis.length - 1
    if transformation == "asymmetric":
        return step, []
    if transformation in ("align_corners", CROP):
        if axis.resized > 1:
            return (axis.end - axis.start) * last / (axis.resized - 1), [axis.start * last]
        return Fraction(0), [(axis.start + axis.end) * last / 2] if transformation == CROP else []
    if transformation == "pytorch_half_pixel" and axis.resized == 1:
        return Fraction(0), []
    if transformation == "half_pixel_symmetric":
        return step, [step / 2, -HALF, Fraction(axis.length, 2), -axis.resized * step / 2]
    return step, [step / 2, -HALF]


def coordinates(axis: Axis, transformation: str) -> tuple[Array, Array]:
    """The input coordinate of each element, and how far off float32 arithmetic may put it.

    There is no doubt where steps are powers of two and nothing needs many digits.
    """
    step, terms = _line(axis, transformation)
    first, steps = sum(terms, Fraction(0)), np.arange(axis.resized, dtype=np.float64)
    # Over one denominator, so that a coordinate which is a tie comes out as one.
    unit = math.lcm(step.denominator, first.denominator)
    at = (steps * float(step * unit) + float(first * unit)) / float(unit)
    magnitude = steps * abs(float(step)) + float(sum(map(abs, terms)))
    is_power_of_two = (abs(step.numerator) * step.denominator).bit_count() <= 1
    if is_power_of_two and unit.bit_count() == 1 and magnitude[-1] * unit < 2**22:
        return at, np.zeros(at.shape)
    return at, COORDINATE_ROUNDINGS * dtypes.FORMATS["float32"].roundoff * magnitude
