"""Rules for operators that move or pick elements and do no arithmetic."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.candidates import candidates, is_listed, moved_others
from opconform.ops.accuracy.error import Call, Error, Rule, open_if_inexact
from opconform.ops.core.tensor import Tensor


@dataclass(frozen=True)
class Moved:
    data: tuple[int, ...]
    repeats: bool

    def __call__(self, call: Call) -> Error:
        sources = {
            i: x for i, x in enumerate(call.operands) if x is not None and (i in self.data or not self.data)
        }
        signed_zero = all(x.error.signed_zero for x in sources.values())
        if not call.inexact():
            return Error(signed_zero=signed_zero, others=moved_others(call, list(sources)))

        def carried(part: int) -> Array | None:
            if all(x.error.parts[part] is None for x in sources.values()):
                return None
            parts = {i: x.error.parts[part] for i, x in sources.items()}
            return call.replacing(
                {
                    i: np.zeros_like(sources[i].array, float) if p is None else p.astype(float)
                    for i, p in parts.items()
                }
            )

        noise, slack, opened = map(carried, range(3))
        error = Error(noise, slack, None if opened is None else opened != 0)
        may_repeat = self.repeats or call.result.size > sum(x.size for x in sources.values())
        in_other_slices = any(i in call.repeated and x.error.noise is not None for i, x in sources.items())
        if in_other_slices or (may_repeat and noise is not None and _repeats_noise(call, sources, noise)):
            error = error.shared()
        error = error._replace(others=moved_others(call, list(sources)))
        is_read = self.repeats and len(sources) == 1
        by_index = _by_uncertain_index(call) if is_read else open_if_inexact(call, list(sources))
        error = by_index if by_index.others is not None else error.plus(by_index)
        first, *others = sources.items()
        if first[1].error.unrounded and not others:
            index, x = first
            inner = x.error.unrounded.map(
                lambda part: call.replacing({index: np.broadcast_to(part, x.shape) * 1.0})
            )
            remainder = None if x.error.remainder is None else call.replacing({index: x.error.remainder})
            error = error._replace(unrounded=inner, remainder=remainder)
        return error


def _by_uncertain_index(call: Call) -> Error:
    """Of a gather. An element may be that of any candidate of its own index, and no other is touched."""
    whole = open_if_inexact(call, [0])
    if whole.open is None or len(call.operands) != 2:
        return whole
    x, index = call.operands
    assert x is not None and index is not None
    if not is_listed(index):
        return whole
    (own, *others), unlisted = candidates(index)
    places = np.arange(x.size, dtype=float).reshape(x.shape)
    reach = np.where(False if x.error.open is None else x.error.open, np.inf, x.error.reach + 0 * places)
    jump, steps = np.zeros(call.result.shape), [np.zeros(call.result.shape)]
    try:
        usual = call.replacing({0: places})
        for other in others:
            is_other = call.forward(places, other) != usual
            steps.append(np.where(is_other, call.replacing({1: other}) * 1.0 - call.result, 0))
            jump = np.maximum(jump, np.abs(steps[-1]) + np.where(is_other, call.forward(reach, other), 0))
        elsewhere = call.forward(places, np.where(unlisted, own == 0, own).astype(own.dtype)) != usual
    except ValueError:  # a candidate is out of range
        return whole
    # A step between two float64 entries is rounded, and would miss the other.
    is_table = x.error.exact and dtypes.NUMPY[x.dtype].itemsize <= (4 if dtypes.is_float(x.dtype) else 8)
    listed = np.nan_to_num(np.stack(steps), posinf=0, neginf=0) if is_table and x.dtype != "bool" else None
    return Error(slack=jump if jump.any() else None, open=elsewhere | ~np.isfinite(jump), others=listed)


def _repeats_noise(call: Call, sources: Mapping[int, Tensor], noise: Array) -> bool:
    """Whether some noisy element is copied twice. Padding with exact zeros copies none."""
    numbers, start = {}, 0
    for index, x in sources.items():
        numbers[index] = np.arange(start, start + x.size, dtype=float, like=as_array(x.array)).reshape(
            x.shape
        )
        start += x.size
    copied = call.replacing(numbers)[noise > 0]
    return bool(np.bincount(copied.astype(np.intp)).max(initial=0) > 1)


def moved(*data: int, repeats: bool = False) -> Rule:
    """Elements of the operands at `data` (default: all) are copied, and their errors with them.

    `repeats` says that one element may be copied many times even though the result is no larger.
    """
    return Moved(data, repeats)


def extremum(call: Call) -> Error:
    """The largest or smallest of some elements of the first operand: ReduceMax, MaxPool."""
    x = call.operands[0]
    assert x is not None
    error = open_if_inexact(call, [0])
    if x.error.exact:
        return error
    values, result = x.array.astype(np.float64), call.result.astype(np.float64)
    reach = x.error.reach if x.error.open is None else np.where(x.error.open, np.inf, x.error.reach)
    values = np.where(np.isinf(reach), 0, values)
    ends = [call.replacing({0: values + sign * reach}) for sign in (1, -1)]
    change = np.fmax(*(np.where(end == result, 0, np.abs(end - result)) for end in ends))
    return error.plus(Error(slack=change, open=np.isinf(ends[0]) != np.isinf(ends[1])))


def decided(call: Call) -> Error:
    """Exact for exact operands, and open otherwise. For results that have no nearby answer."""
    return open_if_inexact(call, [])


def any_value(call: Call) -> Error:
    """Of a draw, until it is known how it fell; and of memory that nothing has written."""
    return Error(open=np.ones(call.result.shape, bool))


def from_shape(call: Call) -> Error:
    """Does not depend on the operands' elements at all: Shape, EyeLike."""
    return Error()
