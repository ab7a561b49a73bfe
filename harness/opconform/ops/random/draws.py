"""Numbers, flags and positions that are drawn.

ONNX fixes their distributions and no generator, so a `seed` says nothing of the values.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import any_value
from opconform.ops.core import Tensor, limit_size, primitive, require
from opconform.ops.core.choices import Choice, Coin, Pick, Spread
from opconform.ops.core.signature import call_with
from opconform.ops.elementwise.cast import dtype_of_code


def generator(seed: float | None) -> np.random.Generator:
    return np.random.default_rng(None if seed is None else int(np.float64(seed).view(np.uint64)))


def _of_kind(code: int | None, like: str | None, allowed: Sequence[str]) -> list[str]:
    dtype = like if code is None else dtype_of_code(code)
    require(dtype in allowed, f"dtype cannot be {dtype}; it takes {', '.join(allowed)}")
    return [str(dtype)]


def _uniform(*, low: float, high: float) -> Spread:
    require(low <= high, f"low is {low}, which is above high")
    return Spread("uniform", low, high - low)


def _normal(*, mean: float, scale: float) -> Spread:
    require(scale >= 0, f"scale cannot be negative, and is {scale}")
    return Spread("normal", mean, scale)


def _define_numbers(name: str, law_of: Callable[..., Spread]) -> None:
    """With a shape among its attributes, and as `…Like` with that of its input."""

    def result_dtypes(like: str | None = None, *, dtype: int | None) -> list[str]:
        return _of_kind(dtype, like, dtypes.FLOATS)

    def drawn(like: Any = None, **attrs: Any) -> Array:
        law, random, shape = call_with(law_of, [], attrs), generator(attrs["seed"]), shape_of(like, attrs)
        standard = random.random(shape) if law.name == "uniform" else random.standard_normal(shape)
        return np.asarray(law.start + law.width * standard)

    def shape_of(like: Any, attrs: Any) -> tuple[int, ...]:
        shape = tuple(attrs["shape"] if like is None else like.shape)
        require(min(shape, default=0) >= 0, f"shape {list(shape)} has a negative size")
        limit_size(max(size, 1) for size in shape)
        return shape

    def choice(like: Tensor | None = None, **attrs: Any) -> Choice:
        (dtype,) = result_dtypes(None if like is None else like.dtype, dtype=attrs["dtype"])

        def usual() -> Array:
            return dtypes.convert(drawn(like, **attrs), dtype)

        return Choice(call_with(law_of, [], attrs), None, dtype, shape_of(like, attrs), usual, lambda y: y)

    for each in (name, f"{name}Like"):
        primitive(each, error=any_value, choice=choice, draws=True, result_dtypes=result_dtypes)(drawn)


_define_numbers("RandomUniform", _uniform)
_define_numbers("RandomNormal", _normal)


def _flags(odds: Tensor, *, seed: float | None) -> Choice:
    law = Coin(may_repeat=seed is not None)
    return Choice(law, odds, "bool", odds.shape, lambda: bernoulli(odds.array, seed=seed), lambda y: y)


@primitive(
    "Bernoulli",
    error=any_value,
    choice=_flags,
    draws=True,
    result_dtypes=lambda odds, *, dtype: _of_kind(dtype, odds, dtypes.ALL),
    domain={"input": {"uniform": [0, 1]}},
)
def bernoulli(odds: Array, *, seed: float | None) -> Array:
    require(np.all((odds >= 0) & (odds <= 1)), "a probability must lie between 0 and 1")
    return np.asarray(generator(seed).random(odds.shape) < odds)


def _positions(logits: Tensor, *, sample_size: int, seed: float | None) -> Choice:
    def usual() -> Array:
        return multinomial(logits.array, sample_size=sample_size, seed=seed)

    law = Pick(as_logarithms=True, may_repeat=seed is not None)
    return Choice(law, logits, "int64", (*logits.shape[:1], sample_size), usual, lambda y: y)


@primitive(
    "Multinomial",
    error=any_value,
    choice=_positions,
    draws=True,
    result_dtypes=lambda logits, *, dtype: _of_kind(dtype, None, ("int32", "int64")),
)
def multinomial(logits: Array, *, sample_size: int, seed: float | None) -> Array:
    require(logits.ndim == 2 and logits.shape[1], "the input must have a batch axis and at least one class")
    require(sample_size > 0, f"sample_size must be 1 or more, not {sample_size}")
    limit_size((len(logits), sample_size))
    peak = logits.max(1, keepdims=True).astype(np.float64)
    require(np.isfinite(peak).all(), "each row needs a finite largest value")
    ends = np.cumsum(np.exp(logits - peak), 1)
    points = generator(seed).random((len(logits), sample_size)) * ends[:, -1:]
    return np.array([row.searchsorted(each, "right") for row, each in zip(ends, points)]).reshape(
        points.shape
    )
