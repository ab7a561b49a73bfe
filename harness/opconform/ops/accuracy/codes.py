"""The rule for a result that is one of a few codes: a level of an integer, or a narrow float."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy.error import Error


def either_code(code: Callable[[Array], Array], real: Array, reach: Any) -> Error:
    """A `real` within `reach` of a tie may get the code on either side; any other has one right code."""
    reach = np.where(np.isfinite(real), reach, 0)
    if not reach.any():
        return Error()
    low, middle, high = (np.asarray(code(real + side * reach), np.float64) for side in (-1, 0, 1))
    steps = [
        np.where((end == middle) | (np.isnan(end) & np.isnan(middle)), 0, np.abs(end - middle))
        for end in (low, high)
    ]
    slack = np.maximum(*steps)
    return Error(slack=slack, open=~np.isfinite(slack))
