"""Every limit on a statistic, from its distribution and one false-alarm rate. Limits are in σ."""

import functools
import math

import numpy as np
from scipy import special

from opconform.dtypes import Array
from opconform.reference.shaking import TWINS

# For one statistic over all parts of a tensor, as likely as a normal error of six σ.
FALSE_ALARMS = 2e-9
# A twin errs by a step's largest error on average, and a rounding that is spread evenly by this share of it.
_REAL = 1 / math.sqrt(3)
# A σ rests on three opinions of the twins: of its own elements, of those that share its row, and its column.
_OPINIONS = 3
# Each element is divided by its own σ, and the mean of 1/σ² is this much above the true one.
_INFLATION = TWINS / (TWINS - 2)
_COUNTS = 2.0 ** np.arange(0, 41, 0.5)  # of independent errors, between which limits are interpolated


def of_an_element(elements: int) -> float:
    """Student's t, since a σ from a few twins is itself uncertain."""
    return _REAL * -float(special.stdtrit(TWINS * min(elements, _OPINIONS), FALSE_ALARMS / 2 / elements))


def with_a_shared_error(share: float, parts: int) -> float:
    """Of a root mean square, where one error makes up that share of the variance: χ² with one degree."""
    return _REAL * math.sqrt(_INFLATION + share * special.chdtri(1, FALSE_ALARMS / parts))


def of_a_slope(independent: Array, parts: int) -> Array:
    """`independent` is how many independent errors each part has."""
    return _interpolated(independent, _tables(parts)[0])


def of_a_root_mean_square(independent: Array, parts: int, by_twins: bool) -> Array:
    """Fisher's F by twins. A bound's σ is known, so there it is χ², and may be the errors' real size."""
    return _interpolated(independent, _tables(parts)[1 if by_twins else 2])


def _interpolated(independent: Array, table: Array) -> Array:
    return np.asarray(np.interp(np.log(independent), np.log(_COUNTS), table))


@functools.lru_cache(256)
def _tables(parts: int) -> tuple[Array, Array, Array]:
    rate = FALSE_ALARMS / parts
    counts = np.minimum(_COUNTS, 1e7)
    return (
        _REAL * -special.stdtrit(TWINS * _OPINIONS * _COUNTS, rate / 2),
        _REAL * np.sqrt(_INFLATION / special.fdtri(TWINS * counts, counts, rate)),
        np.sqrt(special.chdtri(_COUNTS, rate) / _COUNTS),
    )
