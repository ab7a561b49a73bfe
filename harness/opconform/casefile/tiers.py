"""How ordinary a case's input is."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from opconform import dtypes
from opconform.common.result import CORE, EDGE, INVALID

if TYPE_CHECKING:
    from opconform.casefile.case import Case, Input


def tier_of(case: "Case") -> str:
    """The case's text decides, and never the values that a seed draws."""
    if case.raises is not None:
        return INVALID
    settings = [value for node in case.nodes for value in node.attrs.values() if isinstance(value, float)]
    is_edge = (
        any(_is_edge(spec, case.dtype) for spec in case.inputs.values())
        or not all(map(math.isfinite, settings))
        or not all(array.size and np.isfinite(dtypes.widest(array)).all() for array in case.expect.values())
    )
    return EDGE if is_edge else CORE


def _is_edge(spec: "Input", case_dtype: str) -> bool:
    if 0 in spec.shape or spec.values.kind == "special":
        return True
    if spec.dtype in dtypes.NARROW:  # whose whole range is in ordinary use
        return not all(map(math.isfinite, _telling(spec)))
    if dtypes.is_float(spec.dtype):
        return any(_is_edge_float(float(number), spec.dtype) for number in _telling(spec))
    # An index may be the largest int64 to mean "to the end", and 8 bits are used in full.
    bits = 8 * dtypes.NUMPY[spec.dtype].itemsize
    return spec.dtype == case_dtype and bits > 8 and any(abs(n) >= 2 ** (bits - 2) for n in _telling(spec))


def _telling(spec: "Input") -> Iterator[Any]:
    """Literal values, or the largest size that a distribution is likely to give."""
    kind, arguments = spec.values.kind, spec.values.arguments
    yield from (fill.value for fill in spec.values.fills)
    if kind == "values":
        yield from arguments
    elif kind != "file":
        first, second = map(abs, arguments)
        yield first + 4 * second if kind == "normal" else max(first, second)


def _is_edge_float(number: float, dtype: str) -> bool:
    """Near an end of the range. In all but float16, that begins where a square leaves it."""
    form, is_narrow = dtypes.FORMATS[dtype], dtype == "float16"
    least = form.smallest_normal if is_narrow else math.sqrt(form.smallest_normal)
    most = form.largest / 8 if is_narrow else math.sqrt(form.largest)
    return math.copysign(1, number) < 0 if number == 0 else not least <= abs(number) < most
