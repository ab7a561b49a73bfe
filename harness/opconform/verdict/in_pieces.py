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
    """A NaN may never have been written, and an infinity may be an overflow, so neither passes unjudged."""

    def walk(rows: Rows | None) -> dict[str, Tally]:
        return sliced.walk(lambda name: Tally(values[name], tolerances), values, rows) if values else {}

    if not sliced.effort.rows:
        return walk(None)
    wild = {name: found for name, array in values.items() if (found := _outermost_non_finite(array))}
    tallies = walk(Rows(sliced.effort.rows, wild))
    is_settled = any(tallies[name].has_wrong_elements for name in wild)
    return walk(None) if wild and not is_settled else tallies


def _outermost_non_finite(array: Array) -> list[int]:
    flat, found = array.reshape(-1), list[int]()
    for start in range(0, flat.size, _SCREENED_AT_ONCE) if dtypes.is_float(dtypes.name_of(array)) else ():
        if (places := np.flatnonzero(~np.isfinite(flat[start : start + _SCREENED_AT_ONCE]))).size:
            found = [*(found[:1] or [start + int(places[0])]), start + int(places[-1])]
    return found
