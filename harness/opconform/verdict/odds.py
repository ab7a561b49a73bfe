"""Whether a result that is rounded by chance takes each neighbour as often as it should."""

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.common.percent import percent
from opconform.dtypes import Array
from opconform.verdict.frequencies import Outcome, in_groups, resolution, surprise

# Shares of the way from one neighbour to the next. A small update lies near an end, and is lost there first.
_EDGES = np.array([0, 1 / 256, 1 / 64, 1 / 16, 1 / 4, 1 / 2, 3 / 4, 15 / 16, 63 / 64, 255 / 256, 1])
_SIGNS = ("positive", "negative")
_KNOWN_TO = 1 / 16  # of a spacing, for a value to tell anything


def odds(got: Array, expected: Expected) -> Outcome:
    if expected.unrounded is None:
        return Outcome()
    form, size = dtypes.FORMATS[expected.dtype], np.abs(expected.value)
    spacing = dtypes.ulp(size, expected.dtype)
    below = np.floor(size / spacing) * spacing
    share, doubt = (size - below) / spacing, expected.unrounded / spacing
    # Subnormals of the wide formats may be flushed.
    tells = (doubt < _KNOWN_TO) & (doubt < share) & (share < 1 - doubt) & (size < form.largest)
    tells &= (size > dtypes.FORMATS["float32"].smallest_normal) & (
        True if expected.open is None else ~expected.open
    )
    share, doubt, is_negative = share[tells], doubt[tells], (expected.value < 0)[tells]
    trials = (np.abs(got) > below)[tells], share - doubt, share + doubt
    band = np.searchsorted(_EDGES, share) - 1

    def of_band(index: int) -> str:
        low, high = (percent(edge) for edge in _EDGES[index : index + 2])
        return f"values from {low} to {high} of the way to the next number are rounded away from zero"

    families = [
        in_groups(of_band, band, *trials),
        in_groups(lambda sign: f"{_SIGNS[sign]} values are rounded away from zero", is_negative * 1, *trials),
        in_groups(lambda _: "values are rounded away from zero", band * 0, *trials),
    ]
    blur = float(doubt.mean()) if doubt.size else 0.0
    return surprise(families)._replace(
        resolution=resolution(share.size, 0.5 - blur, 0.5 + blur, len(families))
    )
