"""Boolean logic, and selection by a condition."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy import Call, Error, moved, shifts, stepwise
from opconform.ops.core import Tensor, op, primitive
from opconform.ops.core.choices import Choice, Cut

_STEEP = 1e4  # what masks before a softmax use in the place of infinity starts here


@primitive("Not", since=1, error=stepwise)
def not_(x: Array) -> Array:
    return ~x


@primitive("And", error=stepwise, broadcasts=True)
def and_(a: Array, b: Array) -> Array:
    return a & b


@primitive("Or", error=stepwise, broadcasts=True)
def or_(a: Array, b: Array) -> Array:
    return a | b


@primitive("Xor", error=stepwise, broadcasts=True)
def xor(a: Array, b: Array) -> Array:
    return a ^ b


def _where_error(call: Call) -> Error:
    """The chosen branch's error, widened by the jump to the other where the condition is uncertain."""
    condition, x, y = (operand for operand in call.operands if operand is not None)

    def chosen(mask: Array) -> Error:
        certain = Tensor(condition.evaluator, mask, "bool", Error())
        return moved(1, 2)(call._replace(operands=[certain, x, y]))

    error = chosen(condition.array)
    if condition.error.exact:
        return error
    uncertain = as_array(condition.error.reach) > 0
    if condition.error.open is not None:
        uncertain = uncertain | condition.error.open
    other = chosen(~condition.array)
    a, b = x.array.astype(float), y.array.astype(float)
    jump = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.abs(a - b))
    wild = ~np.isfinite(jump) if other.open is None else ~np.isfinite(jump) | other.open
    slack, falls = np.where(uncertain, jump + other.reach, 0), condition.array == (b < a)
    return error.plus(Error(slack=slack, open=uncertain & wild, falls=falls))


def _cut(condition: Tensor, x: Tensor, y: Tensor) -> Choice | None:
    numbers = [(masks, each) for masks, each in ((True, x), (False, y)) if each.size == 1]
    if len(numbers) != 1 or not dtypes.is_float(x.dtype) or condition.size < max(x.size, y.size):
        return None
    ((masks_where, number),) = numbers
    law = Cut(masks_where, is_steep=bool(abs(number.array.item()) >= _STEEP))
    return Choice(
        law,
        condition,
        "bool",
        condition.shape,
        lambda: condition.array,
        lambda made: op.Where(made, x, y),
        ranks=y if masks_where else x,
    )


@primitive(
    "Where",
    choice=_cut,
    moves_narrow=True,
    error=_where_error,
    shift=shifts.of_a_choice,
    broadcasts=True,
    gradient=(None, lambda g, y, c, a, b: op.Where(c, g, 0), lambda g, y, c, a, b: op.Where(c, 0, g)),
)
def where(condition: Array, x: Array, y: Array) -> Array:
    return np.where(condition, x, y)
