"""What the reference adds to an operator's rule where its operands or its result are codes."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops import Operator
from opconform.ops.accuracy.candidates import by_chance, of_a_short_sum, of_each_element
from opconform.ops.accuracy.codes import stochastic
from opconform.ops.accuracy.error import Call, Error, Rule
from opconform.ops.accuracy.movement import Moved
from opconform.ops.core.axes import pointwise
from opconform.ops.core.tensor import present
from opconform.ops.reductions.axes import reduced_axes


def error_of(operator: Operator, rule: Rule, call: Call) -> Error:
    if isinstance(rule, Moved):
        return rule(call)
    operands = [x for x in call.operands if x is not None]
    if not any(_is_a_code(x.error, x.dtype) for x in operands):
        return _as_stored(operator, rule, call)
    keeps_steps = operator.jumps or operator.name == "Cast" or operator.family == "logic"
    read = call if keeps_steps else call._replace(operands=present(by_chance, call.operands))
    error = _as_stored(operator, rule, read)
    if operator.name == "ReduceSum":
        return of_a_short_sum(call, error, lambda array: _terms_first(array, call))
    has_one_shape = operator.jumps and operands[0].shape == call.result.shape
    if operator.broadcasts or operator.axes is pointwise or has_one_shape:
        return of_each_element(operator.name, call, error)
    return error


def _is_a_code(error: Error, dtype: str) -> bool:
    return error.others is not None or not (error.exact or dtypes.is_float(dtype))


def _as_stored(operator: Operator, rule: Rule, call: Call) -> Error:
    error = rule(call)
    if not call.precision.rounding or (error.exact and call.dtype in dtypes.HALVES):
        return error
    if call.dtype in dtypes.HALVES:
        return stochastic(call, error, rule(call._replace(dtype="float32")))
    x = call.operands[0] if operator.name == "Cast" else None
    if x is not None and x.dtype in dtypes.FLOATS and call.dtype in dtypes.NARROW_FLOATS:
        return stochastic(call, error, Error(*x.error.parts))
    return error


def _terms_first(array: Array, call: Call) -> Array:
    axes = reduced_axes(array.ndim, call.arrays[1], call.attrs["noop_with_empty_axes"])
    return np.moveaxis(array, axes, range(len(axes))).reshape(-1, call.result.size)
