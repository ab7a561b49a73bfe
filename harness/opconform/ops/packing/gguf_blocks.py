"""GGUF's block formats, each as the fields of a block and the formula for its numbers.

A formula takes all blocks at once, as a record array, and gives float64. All its products but the last are
exact in float32, so every order of them gives the same float32.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.core.catalogue import UnknownOperator

_NONLINEAR = np.array([-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113])
_E2M1 = dtypes.widest(dtypes.codes("float4_e2m1fn"))


class BlockFormat(NamedTuple):
    elements: int
    fields: np.dtype
    numbers: Callable[[Array], Array]


def _format(elements: int, layout: str, numbers: Callable[[Array], Array]) -> BlockFormat:
    """`layout` lists fields as `name:type`, with a count before the type if there are several."""
    fields = (field.split(":") for field in layout.split())
    typed = [(name, f"<{kind[-2:]}", (int(kind[:-2] or 1),)) for name, kind in fields]
    return BlockFormat(elements, np.dtype(typed), numbers)


def _parts(words: Array, bits: int, run: int = 1, count: int = 0) -> Array:
    """Fields of `bits`: the lowest of each word in a run, then the next lowest of each, and so on."""
    shifts = bits * np.arange(count or 8 * words.itemsize // bits)[:, None]
    parts = words.astype(np.int64).reshape(len(words), -1, 1, run) >> shifts & (2**bits - 1)
    return np.asarray(parts.reshape(len(words), -1))


def _times(*factors: Array) -> Array:
    """Each factor's entries cover equal runs of the block."""
    width = max(factor.shape[1] for factor in factors)
    wide = (np.repeat(factor.astype(np.float64), width // factor.shape[1], 1) for factor in factors)
    return functools.reduce(np.multiply, wide)


def _plus(numbers: Array, offsets: Array) -> Array:
    return np.asarray(numbers + _times(offsets, np.ones(numbers.shape)))


def _five_bits(b: Array) -> Array:
    return np.asarray(_parts(b["q"], 4, 16) + 16 * _parts(b["high"], 1))


def _q2_k(b: Array) -> Array:
    return _plus(_times(b["d"], b["s"] & 15, _parts(b["q"], 2, 32)), -_times(b["m"], b["s"] >> 4))


def _q3_k(b: Array) -> Array:
    scales = _parts(b["s"], 4, 8) + 16 * _parts(b["s_high"], 2, 4) - 32
    return _times(b["d"], scales, _parts(b["q"], 2, 32) + 4 * _parts(b["high"], 1, 32) - 4)


def _with_six_bit_scales(b: Array, codes: Array) -> Array:
    """The last four scales and minima lend their top bits' places from the first four."""
    scales, minima = (
        np.hstack([first & 63, low | first >> 6 << 4])
        for first, low in ((b["s"], b["rest"] & 15), (b["mins"], b["rest"] >> 4))
    )
    return _plus(_times(b["d"], scales, codes), -_times(b["m"], minima))


def _trits(data: Array, count: int) -> Array:
    """A byte is a fraction of 256, and these are its first digits in base 3."""
    shifted = data[:, None, :] * 3 ** np.arange(count)[:, None] % 256
    return np.asarray((shifted * 3 // 256 - 1).reshape(len(data), -1))


def _nvfp4(b: Array) -> Array:
    """The scales are unsigned, and their NaN counts as zero."""
    codes = b["s"] & 127
    scales = dtypes.widest(codes.view(dtypes.NUMPY["float8_e4m3fn"]))
    return _times(
        np.where(b["s"] == 127, 0, np.where(codes == 127, 480, scales)), _E2M1[_parts(b["q"], 4, 8)]
    )


@functools.cache
def _codebook(name: str) -> Array:
    # These tables are data that the specification lists, and the onnx package has their only copy here.
    try:
        from onnx.reference.ops._gguf_codebooks import CODEBOOKS
    except ImportError:
        raise UnknownOperator(f"the codebook of {name} needs onnx 1.24 or later") from None

    width, values, bits, text = CODEBOOKS[f"{name}_grid"]
    places = _parts(np.frombuffer(bytes.fromhex(text), np.uint8)[None], bits)
    return np.asarray(np.array(values)[places].reshape(-1, width))


def _looked_up(name: str, rows: Array) -> Array:
    return np.asarray(_codebook(name)[rows].reshape(len(rows), -1))


def _signs(data: Array) -> Array:
    return np.asarray(1 - 2 * _parts(data.astype(np.uint8), 1))


def _seven_signs(data: Array) -> Array:
    """The eighth makes the count of minus signs even."""
    return _signs(data + 128 * (np.bitwise_count(data) & 1))


def _by_words(b: Array, words: Array, magnitudes: Array) -> Array:
    """Each word has four sets of signs, and a scale above those."""
    return _times(b["d"], (words >> 28) + 0.5, magnitudes, _seven_signs(_parts(words, 7, count=4)))


def _iq2_xxs(b: Array) -> Array:
    return _by_words(b, b["w"][:, 1::2], _looked_up("iq2xxs", _parts(b["w"][:, ::2], 8)) / 4)


def _iq2(b: Array, magnitudes: Array, signs: Array) -> Array:
    return _times(b["d"], (_parts(b["s"], 4) + 0.5) / 4, magnitudes, signs)


def _iq3_s(b: Array) -> Array:
    magnitudes = _looked_up("iq3s", b["q"] + 256 * _parts(b["high"], 1))
    return _times(b["d"], 2 * _parts(b["s"], 4) + 1, magnitudes, _signs(b["signs"]))


def _iq1(d: Array, scales: Array, rows: Array, is_lowered: Array) -> Array:
    return _times(d, 2 * scales + 1, _plus(_looked_up("iq1s", rows), 0.125 - 0.25 * is_lowered))


def _iq1_s(b: Array) -> Array:
    return _iq1(b["d"], b["w"] >> 12 & 7, b["q"] + 256 * _parts(b["w"], 3, count=4), b["w"] >> 15)


def _iq1_m(b: Array) -> Array:
    """The block's own scale lies in the top four bits of the four words."""
    d = ((b["w"] >> 12) @ 16 ** np.arange(4)).astype(np.uint16).view(np.float16)[:, None]
    high = _parts(b["high"], 4)
    return _iq1(d, _parts(b["w"], 3, count=4), b["q"] + 256 * (high & 7), high >> 3)


_SIX_BIT_SCALES = "d:f2 m:f2 s:4u1 mins:4u1 rest:4u1"
GGUF = {
    "q4_0": _format(32, "d:f2 q:16u1", lambda b: _times(b["d"], _parts(b["q"], 4, 16) - 8)),
    "q4_1": _format(32, "d:f2 m:f2 q:16u1", lambda b: _plus(_times(b["d"], _parts(b["q"], 4, 16)), b["m"])),
    "q5_0": _format(32, "d:f2 high:u4 q:16u1", lambda b: _times(b["d"], _five_bits(b) - 16)),
    "q5_1": _format(32, "d:f2 m:f2 high:u4 q:16u1", lambda b: _plus(_times(b["d"], _five_bits(b)), b["m"])),
    "q8_0": _format(32, "d:f2 q:32i1", lambda b: _times(b["d"], b["q"])),
    "q8_1": _format(32, "d:f2 sum:f2 q:32i1", lambda b: _times(b["d"], b["q"])),
    "q2_k": _format(256, "s:16u1 q:64u1 d:f2 m:f2", _q2_k),
    "q3_k": _format(256, "high:32u1 q:64u1 s:8u1 s_high:4u1 d:f2", _q3_k),
    "q4_k": _format(
        256, f"{_SIX_BIT_SCALES} q:128u1", lambda b: _with_six_bit_scales(b, _parts(b["q"], 4, 32))
    ),
    "q5_k": _format(
        256,
        f"{_SIX_BIT_SCALES} high:32u1 q:128u1",
        lambda b: _with_six_bit_scales(b, _parts(b["q"], 4, 32) + 16 * _parts(b["high"], 1, 32)),
    ),
    "q6_k": _format(
        256,
        "q:128u1 high:64u1 s:16i1 d:f2",
        lambda b: _times(b["d"], b["s"], _parts(b["q"], 4, 64) + 16 * _parts(b["high"], 2, 32) - 32),
    ),
    "q8_k": _format(256, "d:f4 q:256i1 sums:16i2", lambda b: _times(b["d"], b["q"])),
    "iq2_xxs": _format(256, "d:f2 w:16u4", _iq2_xxs),
    "iq2_xs": _format(
        256,
        "d:f2 w:32u2 s:8u1",
        lambda b: _iq2(b, _looked_up("iq2xs", b["w"] & 511), _seven_signs(b["w"] >> 9)),
    ),
    "iq2_s": _format(
        256,
        "d:f2 q:32u1 signs:32u1 high:8u1 s:8u1",
        lambda b: _iq2(b, _looked_up("iq2s", b["q"] + 256 * _parts(b["high"], 2)), _signs(b["signs"])),
    ),
    "iq3_xxs": _format(
        256, "d:f2 q:64u1 w:8u4", lambda b: _by_words(b, b["w"], _looked_up("iq3xxs", b["q"]) / 2)
    ),
    "iq3_s": _format(256, "d:f2 q:64u1 high:8u1 signs:32u1 s:4u1", _iq3_s),
    "iq1_s": _format(256, "d:f2 q:32u1 w:8u2", _iq1_s),
    "iq1_m": _format(256, "q:32u1 high:16u1 w:4u2", _iq1_m),
    "iq4_nl": _format(32, "d:f2 q:16u1", lambda b: _times(b["d"], _NONLINEAR[_parts(b["q"], 4, 16)])),
    "iq4_xs": _format(
        256,
        "d:f2 s_high:u2 s:4u1 q:128u1",
        lambda b: _times(
            b["d"], _parts(b["s"], 4) + 16 * _parts(b["s_high"], 2) - 32, _NONLINEAR[_parts(b["q"], 4, 16)]
        ),
    ),
    "tq1_0": _format(
        256,
        "first:32u1 second:16u1 last:4u1 d:f2",
        lambda b: _times(
            b["d"], np.hstack([_trits(b["first"], 5), _trits(b["second"], 5), _trits(b["last"], 4)])
        ),
    ),
    "tq2_0": _format(256, "q:64u1 d:f2", lambda b: _times(b["d"], _parts(b["q"], 2, 32) - 1)),
    "mxfp4": _format(
        32, "e:u1 q:16u1", lambda b: _times(2 ** (b["e"] - 127.0), _E2M1[_parts(b["q"], 4, 16)])
    ),
    "nvfp4": _format(64, "s:4u1 q:32u1", _nvfp4),
    "q1_0": _format(128, "d:f2 q:16u1", lambda b: _times(b["d"], -_signs(b["q"]))),
    "q2_0": _format(64, "d:f2 q:16u1", lambda b: _times(b["d"], _parts(b["q"], 2) - 1)),
}
