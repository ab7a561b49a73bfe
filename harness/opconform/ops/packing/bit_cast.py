"""The same bits as another dtype."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error
from opconform.ops.core import primitive, require
from opconform.ops.core.axes import pointwise
from opconform.ops.elementwise.cast import dtype_of_code


def _result_dtypes(x: str, *, to: int) -> list[str]:
    target = dtype_of_code(to)
    require(dtypes.bits(x) == dtypes.bits(target), f"{x} and {target} do not have the same number of bits")
    return [target]


def _error(call: Call) -> Error:
    """An operand that may be a little off may have any bits, and a zero that was computed either sign."""
    (x,) = call.operands
    assert x is not None
    unsure = np.asarray(x.error.reach) > 0
    if dtypes.is_float(x.dtype) and not x.error.signed_zero:
        unsure = unsure | (x.array == 0)
    error = Error(open=unsure).plus(Error(open=x.error.open))
    return error._replace(signed_zero=True)


def _unspecified(x: Array, *, types: tuple[str, ...]) -> Array:
    """Not all hardware keeps a NaN's payload, and a bool has only two patterns."""
    if types[1] == "bool":
        return np.asarray(dtypes.convert(x, types[0]).view(np.uint8) > 1)
    return np.asarray(np.isnan(x))


@primitive(
    "BitCast",
    error=_error,
    axes=pointwise,
    undefined=_unspecified,
    result_dtypes=_result_dtypes,
    reads_dtypes=True,
)
def bit_cast(x: Array, *, types: tuple[str, ...]) -> Array:
    stored = dtypes.convert(x, types[0])
    return stored.view(np.uint8) != 0 if types[1] == "bool" else stored.view(dtypes.NUMPY[types[1]])
