"""The distributions of sizes, values and attributes."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from opconform import dtypes
from opconform.casefile.case import Values
from opconform.casefile.keys.elements import edge_values
from opconform.ops.core.signature import HOLD_A_DTYPE, Attribute

_ROUND_NUMBERS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 6, -0.5, -1, -2)
_CONSTANTS = (0, 0, 0, 1, 1, 1, 1, 2, -1, 3)
_TILES = (32, 64, 128)
_SHARE_OF_SIZES = {range(1): 4, range(1, 2): 14, range(2, 9): 42, range(9, 71): 37, range(71, 4200): 3}


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def size(self) -> int:
        if self.chance(0.1):
            return self.choice(_TILES) + self.choice((0, 0, 1, -1))
        return self.choice(self.choices(list(_SHARE_OF_SIZES), list(_SHARE_OF_SIZES.values()))[0])

    def near(self, number: int) -> int:
        """For an entry of a shape, a list of axes, a stride or an index."""
        return self.choice((number + 1, number - 1, -number, 2 * number, 0, 1, -1, 2, self.randint(-4, 8)))

    def constant(self, dtype: str) -> Values:
        """One number, mostly of those that an optimiser looks for."""
        if dtype in dtypes.NARROW:
            return Values("values", (self.choice(edge_values(dtype)),))
        if dtypes.is_float(dtype) and self.chance(0.25):
            almost = 1 + self.choice((2, 64, 2**20)) * dtypes.FORMATS[dtype].roundoff
            return Values("values", (self.choice((0.5, -0.0, almost, *_ROUND_NUMBERS)),))
        number = self.choice(_CONSTANTS)
        return Values(
            "values", (number % 2 if dtype == "bool" else abs(number) if dtype[0] == "u" else number,)
        )

    def values(self, dtype: str, ordinary: Values) -> Values:
        edges = edge_values(dtype)
        kinds = [
            ordinary,
            self.constant(dtype),
            Values("special", ordinary),
            Values("special", ordinary, tuple(self.sample(edges, self.randint(1, 2)))),
            Values("randint", (-2, 4)),  # ties, zeros and thresholds
            Values("normal", (0.0, self.choice((3.0, 10.0, 100.0)))),
        ]
        if dtype in dtypes.FLOATS:
            kinds += [
                Values("special", ordinary, self.choice(((0.0, -0.0), (math.nan,), (math.inf, -math.inf)))),
                Values("normal", (self.choice((-30.0, 5.0, 100.0)), self.choice((0.1, 1.0)))),
                Values("normal", (0.0, self.choice((1e-4, 0.01, 1e3)))),
                Values("uniform", (self.choice((0.0, -1.0)), 1.0)),
            ]
        return self.choice(kinds)

    def attribute(self, attribute: Attribute, current: Any, seen: Sequence[Any]) -> Any:
        """A value that has been seen, or one like those. None unsets it."""
        seen = [value for value in (*seen, attribute.default) if value is not None]
        like = self.choice(seen) if seen and (current is None or self.chance(0.5)) else current
        if attribute.name == "to":
            return self.choice(list(dtypes.BY_ONNX_CODE))
        if attribute.name in HOLD_A_DTYPE or self.chance(0.3):
            return like if like is not current else None
        if isinstance(like, list) and like:
            entries = [entry for value in seen for entry in value] or like
            varied = [self._like(entry, entries) if self.chance(0.5) else entry for entry in like]
            return self.sample(like, len(like)) if self.chance(0.25) else varied
        if type(like) is int and "axis" in attribute.name:
            return self.randint(-3, 3)
        return self._like(like, seen or [like])

    def _like(self, value: Any, seen: Sequence[Any]) -> Any:
        """Keeps to the signs that have been seen: few operators say what a negative epsilon means."""
        if isinstance(value, bool) or (isinstance(value, int) and set(seen) <= {0, 1}):
            return type(value)(self.randint(0, 1))
        if isinstance(value, int):
            return max(self.near(value), min(seen) if min(seen) >= 0 else -8)
        if isinstance(value, float):
            number = float(self.choice((*_ROUND_NUMBERS, round(self.uniform(-3, 3), 2), value * 2)))
            return number if min(seen) < 0 else abs(number) if number or min(seen) == 0 else value
        return self.choice(seen)
