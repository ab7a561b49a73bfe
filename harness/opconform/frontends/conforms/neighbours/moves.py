"""Ways to change some float inputs, so that they are still like the given ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from opconform import dtypes
from opconform.adapter.variants.subject import Arrays
from opconform.dtypes import Array
from opconform.frontends.conforms.hints import listed


@dataclass(frozen=True)
class Move:
    names: tuple[str, ...]
    how: str  # follows "is" or "are"
    change: Callable[[Array, np.random.Generator], Array] = field(compare=False)  # given floats as float64

    @property
    def words(self) -> str:
        return f"{listed(self.names)} {'is' if len(self.names) == 1 else 'are'} {self.how}"

    def applied(self, inputs: Arrays, seed: int) -> dict[str, Array]:
        """An element that would overflow stays, as a mask's lowest number must."""
        random, found = np.random.default_rng(abs(seed)), {}
        for name in self.names:
            with np.errstate(all="ignore"):
                new = dtypes.convert(self.change(dtypes.widest(x := inputs[name]), random), dtypes.name_of(x))
            found[name] = np.where(np.isfinite(dtypes.plain(new)), new, x)
        return found


def scaled(names: Iterable[str], power: int) -> Move:
    how = f"{2**power:,} times as large" if power > 0 else f"divided by {2**-power:,}"
    return Move(tuple(names), how, lambda x, random: x * 2.0**power)


def spread(names: Iterable[str], low: int, high: int) -> Move:
    """Evenly over those powers of two, so that some elements lie in any narrow range between."""
    how = f"scaled element by element, from 1/{2**-low:,} to {2**high:,}"
    return Move(tuple(names), how, lambda x, random: x * np.exp2(low + (high - low) * _by_value(x, random)))


def shifted(names: Iterable[str], sizes: int) -> Move:
    """By that many times its usual size."""
    how = f"{'raised' if sizes > 0 else 'lowered'} by {abs(sizes):,} times its usual size"
    return Move(tuple(names), how, lambda x, random: x + sizes * _usual_size(x))


def of_both_signs(names: Iterable[str]) -> Move:
    return Move(tuple(names), "of both signs", lambda x, random: np.where(_by_value(x, random) < 0.5, -x, x))


def partly(names: Iterable[str], value: float) -> Move:
    def planted(x: Array, random: np.random.Generator) -> Array:
        return np.where(random.permuted(np.arange(x.size).reshape(x.shape) % 4 == 0), value, x)

    return Move(tuple(names), f"{value:g} in a quarter of the elements", planted)


def varied(names: Sequence[str], inputs: Arrays, keeps_sign: bool) -> Move:
    """Of inputs whose elements are all equal. A scale stays positive, and a mask keeps its first column."""

    def drawn(x: Array, random: np.random.Generator) -> Array:
        if x.dtype == bool:
            return x ^ ((random.random(x.shape) < 0.25) & (np.arange(x.shape[-1]) > 0))
        signs = 1 if keeps_sign else random.choice([-1, 1], x.shape)
        return np.asarray(x + signs * random.uniform(0.1, 0.5, x.shape) * np.where(x == 0, 1, np.abs(x)))

    before = dict.fromkeys(level_of(inputs[name]) for name in names)
    return Move(tuple(names), f"{'above' if keeps_sign else 'no longer all'} {' or '.join(before)}", drawn)


def level_of(x: Array) -> str:
    """The value of all its elements. Empty if they differ."""
    if not x.size or not (x == x.flat[0]).all():
        return ""
    return str(bool(x.flat[0])).lower() if x.dtype == bool else f"{float(x.flat[0]):.3g}"


def _usual_size(x: Array) -> float:
    return float(np.median(np.abs(x))) or 1.0


def _by_value(x: Array, random: np.random.Generator) -> Array:
    """Evenly from 0 to 1. Equal elements stay equal, as the halves of a rotary table must."""
    values, places = np.unique(x, return_inverse=True)
    return np.asarray((random.permutation(values.size) + 0.5) / values.size)[places].reshape(x.shape)
