"""Walking a sliced answer beside what a backend gave: all of it, or a sample of its rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from opconform import dtypes
from opconform.answer.sliced import Sliced
from opconform.dtypes import Array
from opconform.model.tolerance import Tolerance
from opconform.reference.slicing.pieces import Rows
from opconform.verdict.tally import Tally

_SCREENED_AT_ONCE = 1 << 20


def tallied(sliced: Sliced, values: Mapping[str, Array], tolerances: Sequence[Tolerance]) -> dict[str, Tally]:
    """A NaN may be an element that was never written, so none passes without having been judged."""

    def walk(rows: Rows | None) -> dict[str, Tally]:
        return sliced.walk(lambda name: Tally(values[name], tolerances), values, rows) if values else {}

    if not sliced.effort.rows:
        return walk(None)
    nans = {name: found for name, array in values.items() if (found := _outermost_nans(array))}
    tallies = walk(Rows(sliced.effort.rows, nans))
    is_settled = any(tallies[name].has_wrong_elements for name in nans)
    return walk(None) if nans and not is_settled else tallies


def _outermost_nans(array: Array) -> list[int]:
    flat, found = array.reshape(-1), list[int]()
    for start in range(0, flat.size, _SCREENED_AT_ONCE) if dtypes.is_float(dtypes.name_of(array)) else ():
        if (places := np.flatnonzero(np.isnan(flat[start : start + _SCREENED_AT_ONCE]))).size:
            found = [*(found[:1] or [start + int(places[0])]), start + int(places[-1])]
    return found
