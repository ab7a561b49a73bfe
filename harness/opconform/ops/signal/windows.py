"""Windows and mel filters, which are made from a few numbers."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, decided, either_code, stored
from opconform.ops.core import limit_size, primitive, require
from opconform.ops.elementwise.cast import dtype_of_code

_SINGLE = dtypes.FORMATS["float32"].roundoff
_HANN = (0.5, -0.5)
_NUMBERS = [dtypes.ONNX_CODES[dtype] for dtype in (*dtypes.FLOATS, *dtypes.INTEGERS)]
_TYPED: dict[str, Any] = {"result_dtypes": lambda *inputs, output_datatype: [dtype_of_code(output_datatype)]}


def _cosines(size: Array, periodic: int, weights: Sequence[float]) -> Array:
    """Σ weight[k] · cos(2πkn / period)."""
    require(size.ndim == 0 and size > 0, "size must be a positive scalar")
    limit_size([int(size)])
    angles = 2 * math.pi * np.arange(int(size)) / np.float64(int(size) - 1 + periodic)
    return np.asarray(sum(weight * np.cos(k * angles) for k, weight in enumerate(weights)))


def _window(name: str, weights: Callable[..., Sequence[float]], **opsets: Any) -> None:
    def values(size: Array, *, periodic: int, output_datatype: int, outputs: int, **attrs: float) -> Array:
        return _cosines(size, periodic, weights(**attrs))

    def error(call: Call) -> Error:
        """ONNX's own function bodies compute in float32, whatever the result's dtype.

        An angle of up to 2πk is a few roundings off, which weighs more than the cosine's own error.
        """
        own = weights(**{key: call.attrs[key] for key in call.attrs.keys() & {"alpha", "beta"}})
        real = call.replacing({})
        noise = _SINGLE * sum(abs(weight) * (1 + 2 * math.pi * k) for k, weight in enumerate(own))
        before = Error(np.full(real.shape, noise))
        if dtypes.is_float(call.dtype):
            rounded = before.plus(stored(call))
        else:  # a cosine is flat at its peak, so with halves for weights every kernel gets 1 there
            rounded = either_code(np.trunc, real, before.reach * (tuple(own) != _HANN), call.dtype)
        if call.dtype in dtypes.HALVES:
            rounded = rounded._replace(unrounded=before)
        return rounded if decided(call).exact else decided(call)

    primitive(
        name,
        error=error,
        undefined=lambda size, *, periodic: size + periodic == 1,  # its period is 0
        choices={"periodic": (0, 1), "output_datatype": _NUMBERS},
        **_TYPED,
        **opsets,
    )(values)


_window("HannWindow", lambda: _HANN)
_window("BlackmanWindow", lambda: (0.42, -0.5, 0.08))
_window("HammingWindow", lambda: (25 / 46, -21 / 46), until=28)
_window("HammingWindow", lambda alpha, beta: (alpha, -beta), since=29)


def _edges(bands: Array, dft_length: Array, sample_rate: Array, lowest: Array, highest: Array) -> Array:
    """Of the triangles, in bins. The text gives only the mel scale; the spacing is that of ONNX's tests."""
    require(
        not any(x.ndim for x in (bands, dft_length, sample_rate, lowest, highest)), "inputs must be scalars"
    )
    require(min(int(bands), int(dft_length), int(sample_rate)) > 0, "sizes and the rate must be positive")
    require(0 <= lowest < highest <= sample_rate / 2, "the edges must rise, between 0 and half the rate")
    limit_size((int(bands) + 2, int(dft_length)))
    low, high = (math.log1p(float(edge) / 700) for edge in (lowest, highest))
    hertz = 700 * np.expm1(np.linspace(low, high, int(bands) + 2, endpoint=False))
    return np.asarray(hertz * (int(dft_length) + 1) / int(sample_rate))


def _mel_error(call: Call) -> Error:
    """An edge within rounding of a bin may fall on either side of it, which changes its three triangles."""
    edges, dft_length, sample_rate = _edges(*call.arrays), *call.arrays[1:3]
    reach = 16 * _SINGLE * (edges + 700 * (int(dft_length) + 1) / int(sample_rate))
    in_doubt = (np.abs(edges - np.rint(edges)) < reach) & (np.rint(edges) > 0)
    columns = in_doubt[:-2] | in_doubt[1:-1] | in_doubt[2:]
    return stored(call).plus(Error(open=columns)).plus(decided(call))


@primitive("MelWeightMatrix", error=_mel_error, choices={"output_datatype": _NUMBERS}, **_TYPED)
def mel_weight_matrix(
    num_mel_bins: Array,
    dft_length: Array,
    sample_rate: Array,
    lower_edge_hertz: Array,
    upper_edge_hertz: Array,
) -> Array:
    edges = np.floor(_edges(num_mel_bins, dft_length, sample_rate, lower_edge_hertz, upper_edge_hertz))
    left, centre, right = edges[:-2], edges[1:-1], edges[2:]
    bins = np.arange(int(dft_length) // 2 + 1)[:, None]
    slopes = np.where(bins < centre, (bins - left) / (centre - left), (right - bins) / (right - centre))
    return np.where(bins == centre, 1.0, np.where((left < bins) & (bins < right), slopes, 0.0))
