"""The vocabulary of accuracy rules. Each number is justified where it stands; none depends on a backend."""

from opconform.ops.accuracy.codes import either_code
from opconform.ops.accuracy.error import EXACT, Call, Error, Rule, open_if_inexact, rounding, stored
from opconform.ops.accuracy.hints import (
    above,
    below,
    clear_of_poles,
    coarsest_rounding,
    either,
    exactly,
    kept_in,
    revised,
    revised_for_bounds,
    unspecified,
    widened,
)
from opconform.ops.accuracy.movement import decided, extremum, from_shape, moved
from opconform.ops.accuracy.pointwise import (
    correctly_rounded,
    exact,
    library,
    propagated,
    stepwise,
    unit_slope,
)
from opconform.ops.accuracy.sums import added, contracted, multiplied, summed

__all__ = [
    "EXACT",
    "Call",
    "Error",
    "Rule",
    "above",
    "added",
    "below",
    "clear_of_poles",
    "coarsest_rounding",
    "contracted",
    "correctly_rounded",
    "decided",
    "either",
    "either_code",
    "exact",
    "exactly",
    "extremum",
    "from_shape",
    "kept_in",
    "library",
    "moved",
    "multiplied",
    "open_if_inexact",
    "propagated",
    "revised",
    "revised_for_bounds",
    "rounding",
    "stepwise",
    "stored",
    "summed",
    "unit_slope",
    "unspecified",
    "widened",
]
