"""Reading an image at points that are themselves tensors."""

import itertools
import math
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import Error, no_error, revised, unspecified, widened
from opconform.ops.core import Tensor, detached, full_like, op
from opconform.ops.resampling.filters import RADIUS, WEIGHT_NOISE, cubic_pieces, or_else, weighted_sum

# GridSample's specification names no coefficient, but refers to PyTorch, where it is this.
CUBIC_A = -0.75

# Past this many pixels of doubt about a point, the pixels around it no longer hold every right answer.
LOST = 0.25

# Beyond it float32 has no fractions, and so no position within a pixel.
FAR = 2.0**23


def _certain(x: Tensor) -> Tensor:
    return detached(revised(x, no_error))


def _nearest_pixel(at: Tensor) -> Tensor:
    """As a float. The doubt about a point is carried by the weights, never by the pixels' numbers."""
    at = _certain(at)
    return op.Round(op.Where(abs(at) <= FAR, at, 0))


def _within(pixels: Tensor, length: int, padding: str) -> Tensor:
    """The pixel that stands for each. "mirror" turns at the centres of the outer pixels, "symmetric" at
    their edges; "zeros" gives `length` for all that are outside.
    """
    if padding == "zeros":
        return op.Where((pixels < 0) | (pixels >= length), length, pixels)
    if padding == "border" or length == 1:
        return op.Clip(pixels, 0, length - 1)
    gap = int(padding == "symmetric")
    period = 2 * (length - 1 + gap)
    turned = op.Mod(pixels, period)
    return op.Where(turned < length, turned, period - gap - turned)


def _read(x: Tensor, pixels: Sequence[Tensor], padding: str, images: Tensor | None = None) -> Tensor:
    """x[images[n], :, *pixels[n]] as [N, ..., C]. `pixels` holds an int64 tensor [N, ...] for each axis."""
    if padding == "zeros":
        x = op.Pad(x, [0] * (x.ndim + 2) + [1] * (x.ndim - 2))
    images = x.constant(np.arange(x.shape[0]), "int64") if images is None else images
    flat = images.reshape((images.size, *[1] * (pixels[0].ndim - 1)))
    for along, length in zip(pixels, x.shape[2:]):
        flat = flat * length + _within(along, length - (padding == "zeros"), padding)
    rows = x.transpose(0, *range(2, x.ndim), 1).reshape((x.shape[0] * math.prod(x.shape[2:]), x.shape[1]))
    return op.Gather(rows, flat)


def _kept_near(points: Sequence[Tensor], image: Sequence[int], mode: str, padding: str) -> list[Tensor]:
    """Where all is exactly alike from some distance on, the doubt about a point beyond it does not matter."""
    if padding != "zeros" and (padding != "border" or mode == "cubic"):
        return list(points)
    distance = 3 if padding == "zeros" else 0
    return [op.Clip(at, -distance, length - 1 + distance) for at, length in zip(points, image)]


def _is_lost(x: Tensor, *points: Tensor) -> Any:
    """The points that are not finite, or in too much doubt. They come as given, and then as kept near."""
    given, kept = points[: len(points) // 2], points[len(points) // 2 :]
    masks = [~np.isfinite(at.array) for at in given]
    masks += [(at.error.reach > LOST) | (np.abs(at.array) > FAR) for at in kept]
    lost = reduce(np.logical_or, masks + [at.error.open for at in kept if at.error.open is not None])
    return lost.reshape(lost.shape + (1,) * (x.ndim - lost.ndim))


def _any_not_finite(x: Tensor, *points: Tensor) -> Any:
    return ~np.isfinite([along.array for along in points]).all(0)


def _open_unless_finite(at: Tensor, points: Sequence[Tensor]) -> Tensor:
    """`at`, through a factor of one that leaves its gradient open too."""
    one = unspecified(full_like(at, 1), _any_not_finite, *points)
    return revised(at * one, lambda _, at: at.error, at)


def _between_pixels(x: Tensor, at: Tensor, *, length: int, padding: str) -> Any:
    margin = 0.5 - np.abs(at.array - np.rint(at.array))
    # Reflecting at an edge turns even pixels into odd ones, and may come before or after rounding.
    reflected = (padding == "symmetric") & ((at.array < 0) | (at.array > length - 1))
    return (margin < at.error.reach) | (reflected & (margin == 0))


def nearest(x: Tensor, points: Sequence[Tensor], padding: str) -> Tensor:
    """[N, L, C] for points [N, L] in pixels, one tensor per axis. A tie goes to the even pixel."""
    kept = [detached(at) for at in _kept_near(points, x.shape[2:], "nearest", padding)]
    choices = []
    for at in kept:
        pixel = _nearest_pixel(at)
        runner_up = _certain(pixel + op.Sign(at - pixel))
        choices.append((_certain(pixel).to("int64"), runner_up.to("int64")))
    reads = [_read(x, pixels, padding) for pixels in itertools.product(*choices)]
    # With an axis for the channels, since a hint's operands line up from the last.
    given, kept = ([at.reshape((*at.shape, 1)) for at in each] for each in (points, kept))
    for axis in reversed(range(len(kept))):
        unsure = partial(_between_pixels, length=x.shape[2 + axis], padding=padding)
        reads = [or_else(a, b, unsure, kept[axis]) for a, b in zip(reads[::2], reads[1::2])]
    return unspecified(reads[0], _is_lost, *given, *kept)


def _weights(offsets: Tensor, mode: str) -> Tensor:
    d = abs(offsets)
    if mode == "linear":
        weights = op.Relu(1 - d)
    else:
        weights = op.Where(d <= 1, *cubic_pieces(op.Clip(d, None, 2), CUBIC_A))
    noise = WEIGHT_NOISE[mode] * dtypes.FORMATS[weights.dtype].roundoff
    return widened(weights, lambda weights: Error(noise * (weights.array != 0)))


def interpolated(
    x: Tensor,
    points: Sequence[Tensor],
    mode: str,
    padding: str,
    images: Tensor | None = None,
    *,
    largest: bool = False,
) -> Tensor:
    """Like `nearest`, for floats. `images` tells which image each row of points lies in, if not its own.
    `largest` takes the largest weighted pixel of a point's cell in place of their sum.

    One pixel more than has weight is read along each axis, so that a point in doubt between two cells, or
    on the kink between them, may belong to either.
    """
    points = [_open_unless_finite(at, points) for at in points]
    kept, rank = _kept_near(points, x.shape[2:], mode, padding), len(points)
    pixels, weights, in_cell = [], [], []
    for axis, at in enumerate(kept):
        shape = [1] * rank
        shape[axis] = 2 * RADIUS[mode] + 1
        at = at.reshape((*at.shape, *[1] * rank))
        around = _certain(_nearest_pixel(at) + np.arange(-RADIUS[mode], RADIUS[mode] + 1).reshape(shape))
        pixels.append(around.to("int64"))
        weights.append(_weights(at - around, mode))
        in_cell += [abs(_certain(at) - around) <= 1] if largest else []
    weight = unspecified(reduce(op.Mul, weights), _is_lost, *points, *kept)
    read, weight = _read(x, pixels, padding, images), weight.reshape((*weight.shape, 1))
    if not largest:
        return weighted_sum(read, weight, range(2, 2 + rank))
    counts = _certain(reduce(op.And, in_cell)).reshape(weight.shape)
    return op.ReduceMax(op.Where(counts, read * weight, -np.inf), list(range(2, 2 + rank)), keepdims=0)
