"""Fourier transforms. A complex number is a pair along the last axis."""

import math

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, kept_in, open_if_inexact, stored
from opconform.ops.accuracy.sums import accumulation
from opconform.ops.core import Tensor, checked_axis, composite, limit_size, op, primitive, require
from opconform.ops.core.axes import Axes, along

# Each level of an FFT rounds a twiddle, a product and a sum. Bluestein's algorithm does three transforms.
_ROUNDINGS_PER_LEVEL = 2.0
_FLAGS = {"inverse": (0, 1), "onesided": (0, 1)}


def _scalar(name: str, array: Array) -> int:
    require(array.size == 1 and array.ndim <= 1, f"{name} must be a scalar")
    return int(array.item())


def _axis_and_length(
    shape: tuple[int, ...], length: Array | None, axis: Array | None, to_real: bool
) -> tuple[int, int]:
    require(len(shape) > 1 and shape[-1] in (1, 2), f"the last axis of {list(shape)} must have 1 or 2 parts")
    place = checked_axis(-2 if axis is None else _scalar("axis", axis), len(shape))
    require(place < len(shape) - 1, "the last axis holds the parts of a number, and is no signal")
    usual = 2 * (shape[place] - 1) if to_real else shape[place]
    count = usual if length is None else _scalar("dft_length", length)
    require(count > 0, f"the length of the transform must be positive, not {count}")
    limit_size((*shape[:place], count, *shape[place + 1 : -1], 2))
    return place, count


def _error(call: Call) -> Error:
    """An FFT spreads its roundings over all bins, by the signal's norm. A plain sum is as right."""
    x, inverse = call.operands[0], call.attrs["inverse"]
    assert x is not None
    to_real = bool(inverse and call.attrs["onesided"])
    axis, count = _axis_and_length(x.shape, call.arrays[1], call.arrays[2], to_real)
    read, weight = count // 2 + 1 if to_real else count, (1 + to_real) / count if inverse else 1

    def lanes(part: Array) -> Array:
        return np.abs(np.broadcast_to(part, x.shape)[(*[slice(None)] * axis, slice(read))])

    def total(part: Array) -> Array:
        return np.asarray(lanes(part).sum((axis, -1), keepdims=True) * weight)

    def norm(part: Array) -> Array:
        rows = np.hypot.reduce(lanes(part), -1, keepdims=True)
        return np.asarray(np.hypot.reduce(rows, axis, keepdims=True, initial=0) * weight)

    size = np.abs(call.result)
    agreement = np.fmin(size / total(x.array), 1)
    levels = call.roundoff() * _ROUNDINGS_PER_LEVEL * math.sqrt(math.log2(count))
    error = accumulation(call, count, norm(x.array), size, agreement).plus(Error(levels * norm(x.array)))
    noise, slack, opened = x.error.parts
    noise = None if noise is None else np.maximum(norm(noise), total(noise) * agreement)
    spoilt = total(~np.isfinite(x.array) if opened is None else ~np.isfinite(x.array) | opened) > 0
    if inverse:  # a kernel may add up first, and divide after
        spoilt = spoilt | (total(x.array) > dtypes.FORMATS[dtypes.working(call.dtype)].largest * weight)
    carried = Error(noise, None if slack is None else total(slack), spoilt)
    return error.plus(carried).plus(stored(call)).plus(open_if_inexact(call, [0]))


def _fitted(x: Tensor, shape: tuple[int, ...]) -> Tensor:
    """Cut, or filled with zeros, at the ends of its axes."""
    kept = list(map(min, x.shape, shape))
    x = x if tuple(kept) == x.shape else op.Slice(x, [0] * x.ndim, kept)
    return x if x.shape == shape else op.Pad(x, [*[0] * x.ndim, *np.subtract(shape, kept)])


def _gradient(
    g: Tensor,
    y: Tensor,
    x: Tensor,
    length: Tensor | None,
    axis: Tensor | None,
    *,
    inverse: int,
    onesided: int,
) -> Tensor:
    """The transform's adjoint is its inverse, but for a factor."""
    given = (None if each is None else each.array for each in (length, axis))
    place, count = _axis_and_length(x.shape, next(given), next(given), bool(inverse and onesided))
    if not inverse:
        return _fitted(op.DFT(g, count, place, inverse=1) * count, x.shape)
    back = op.DFT(g, count, place, onesided=onesided)
    # All bins of half a spectrum but its two ends stand for their mirror images too.
    uses = 1 + onesided * (2 * np.arange(back.shape[place]) % count > 0)
    return _fitted(back * (uses / count).reshape(-1, *[1] * (x.ndim - 1 - place)), x.shape)


def _axes(x: Tensor, length: Tensor | None, axis: Tensor | None) -> Axes:
    return along([-2 if axis is None else axis.array.item(), -1], x)


@primitive("DFT", since=20, error=_error, gradient=_gradient, wide=True, axes=_axes, choices=_FLAGS)
def dft(x: Array, dft_length: Array | None, axis: Array | None, *, inverse: int, onesided: int) -> Array:
    place, count = _axis_and_length(x.shape, dft_length, axis, bool(inverse and onesided))
    if onesided:
        wanted = "complex" if inverse else "real"
        require(x.shape[-1] == 1 + inverse, f"this one-sided transform takes a {wanted} signal")
    signal = x[..., 0] if x.shape[-1] == 1 else x[..., 0] + 1j * x[..., 1]
    if not signal.shape[place]:
        signal = signal.sum(place, keepdims=True)
    y = getattr(np.fft, f"{'i' if inverse else ''}{'r' if onesided else ''}fft")(signal, count, place)
    return np.stack([y.real] if inverse and onesided else [y.real, y.imag], -1)


@composite("DFT", since=17, until=19, choices=_FLAGS)
def dft_along_an_attribute(
    x: Tensor, dft_length: Tensor | None, *, axis: int, inverse: int, onesided: int
) -> Tensor:
    return op.DFT(x, dft_length, axis, inverse=inverse, onesided=onesided)


@composite("STFT", choices={"onesided": (0, 1)})
def stft(
    signal: Tensor, frame_step: Tensor, window: Tensor | None, frame_length: Tensor | None, *, onesided: int
) -> Tensor:
    require(signal.ndim == 3, f"signal must have 3 axes, not {signal.ndim}")
    step, length = _scalar("frame_step", frame_step.array), signal.shape[1]
    usual = length if window is None else window.size
    size = usual if frame_length is None else _scalar("frame_length", frame_length.array)
    require(
        step > 0 and 0 < size <= length, f"frames of {size} at steps of {step} do not fit {length} samples"
    )
    require(window is None or window.shape == (size,), f"window must have shape [{size}]")
    limit_size(((length - size) // step + 1, size))
    inside = dtypes.working(signal.dtype)
    frames = op.Gather(
        signal.to(inside), np.arange(0, length - size + 1, step)[:, None] + np.arange(size), axis=1
    )
    if window is not None:
        frames = kept_in(frames * window.to(inside).reshape((size, 1)), signal.dtype)
    return op.DFT(frames, onesided=onesided)
