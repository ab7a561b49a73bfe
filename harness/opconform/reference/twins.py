"""Twins: the reference's evaluation, several times over, with a made-up rounding at every step.

A bound must assume the worst of errors that are related, and so it grows by a factor with every layer. In a
twin the errors meet as they do in a kernel. The twins advance together: a value's `error.twins` holds how far
each is from it, and its `error.noise` their spread, which is what hints and jumps then go by.

Only floats have twins. An index, a code or a condition keeps the reference's value, with the error that its
rule gives, so a kink that a kernel could cross counts even if no twin happens to cross it.
"""

import math
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.model.graph import Program
from opconform.ops.accuracy.error import Error
from opconform.ops.accuracy.hints import ErrorRule
from opconform.ops.accuracy.precision import Declared
from opconform.ops.core import Tensor
from opconform.ops.core.signature import call_with
from opconform.ops.core.tensor import present
from opconform.reference.bounded import Forward, Reference, Subtotal, tidied
from opconform.reference.evaluator import compute
from opconform.reference.shaking import TWINS, Shaker, root_mean_square
from opconform.reference.tape import Operands, Use

# Of the elements within six of the twins' σ of a kink, a kernel takes about 1 in 36 across. The root of that,
# times the 2.3 by which twins are further off, is this share of the jump.
_CROSSING = 0.4
# A float32 step whose bound is this share of its twins' spread would add under 1% to that, and is not shaken.
_NEGLIGIBLE = 0.125


class Twins(Reference):
    """With `near_poles`, rules also see their operands' spread, to tell where it makes a result open."""

    def __init__(self, declared: Declared, taken: frozenset[str], near_poles: bool) -> None:
        super().__init__(declared, taken)
        self._near_poles = near_poles
        self._shaker = Shaker(keeps_tiny=near_poles)

    def begin(self, program: Program) -> None:
        super().begin(program)
        self._keeps_tape = bool(program.wrt)

    def begin_step(self, op: str, number: int) -> None:
        """A step rounds alike in all slices."""
        super().begin_step(op, number)
        self._shaker = Shaker(self._near_poles, number)

    def surveyed(self, use: Use, share: float) -> Subtotal:
        found = super().surveyed(use._replace(inputs=present(_steady, use.inputs)), share)
        if all(x is None or x.error.twins is None for x in use.inputs):
            return found
        return found._replace(
            twins=_carried(use, [Tensor(self, found.total, use.dtypes[0])], self._shaker)[0]
        )

    def totalled(self, use: Use, found: Subtotal) -> Tensor:
        y = super().totalled(use, found)
        return self._shaken(y, found.twins, y.error)

    def entering(self, op: str) -> None:
        super().entering(op)
        if not self._keeps_tape:
            self.forget()

    def given(self, name: str, array: Array) -> Tensor:
        x = super().given(name, array)
        return x if x.error.exact else self._shaken(x, None, x.error)

    def constant(self, value: Any, dtype: str) -> Tensor:
        x = super().constant(value, dtype)
        if x.error.exact:
            return x
        return self._with_twins(x, self._shaker.of_constant(x.array, dtype), x.error)

    def annotate(
        self, tensor: Tensor, rule: ErrorRule, operands: Operands, gradient_hint: Any = None
    ) -> Tensor:
        """The twins are drawn in where the hint lessens the error, and shaken by whatever it adds."""
        result = super().annotate(tensor, rule, operands, gradient_hint)
        old, new = tensor.error, result.error
        if tensor.dtype == "bool" and old.noise is not None and new.slack is not None:
            result.error = tidied(new._replace(slack=new.slack * (old.noise == 0)), tensor.array)
        if tensor.dtype not in dtypes.FLOATS:
            return result
        twins, added = old.twins, new
        if twins is not None and (new.noise is None or old.noise is None):
            twins = None
        elif twins is not None:
            excess = np.square(new.noise) - np.square(old.noise)
            if (excess < 0).any():
                twins = twins * np.fmin(new.noise / old.noise, 1).astype(np.float32)
            added = new._replace(noise=np.sqrt(np.fmax(excess, 0)) if (excess > 0).any() else None)
        result.error = self._shaken(result, twins, added).error
        return result

    def _bounded(
        self, use: Use, results: Sequence[Array], forward: Forward, body: Sequence[Tensor] = ()
    ) -> list[Tensor]:
        spread = partial(super()._bounded, use, results, forward)
        carried: Sequence[Array | None]
        has_twins = any(x is not None and x.error.twins is not None for x in use.inputs)
        if not has_twins or use.operator.jumps or not {*use.dtypes} <= {*dtypes.FLOATS}:
            own, carried = spread(), [None] * len(results)
        else:
            own = super()._bounded(use._replace(inputs=present(_steady, use.inputs)), results, forward)
            for y, wide in zip(own, spread() if self._near_poles else ()):
                y.error = y.error.plus(Error(open=wide.error.open))
            carried = [y.error.twins for y in body] or [*_carried(use, own, self._shaker)]
        for y in own:
            y.error = _with_chance_as_noise(use, y, has_twins)
        return [self._shaken(y, twins, y.error, _repeated(use, y)) for y, twins in zip(own, carried)]

    def _shaken(self, x: Tensor, twins: Array | None, error: Error, repeated: Array | None = None) -> Tensor:
        if x.dtype not in dtypes.FLOATS:
            return Tensor(self, x.array, x.dtype, error)
        if (
            twins is not None
            and twins.dtype == np.float32
            and x.dtype == "float32"
            and self.coarsest in dtypes.HALVES
        ):
            carried = self._with_twins(x, twins, error)
            if carried.error.noise is not None and np.all(error.reach <= carried.error.noise * _NEGLIGIBLE):
                return carried
        if error.noise is not None or error.slack is not None:
            step = self._shaker.of_step(x.array, x.dtype, error, repeated)
            twins = step if twins is None else np.add(step, twins, out=step)
        if twins is None:
            return Tensor(self, x.array, x.dtype, error._replace(twins=None))
        return self._with_twins(x, twins, error)

    def _with_twins(self, x: Tensor, twins: Array, own: Error) -> Tensor:
        """Where a twin has left the finite numbers and the reference has not, the value is open."""
        spread = root_mean_square(twins)
        if not math.isfinite(spread.max(initial=0)):
            twins = np.where(np.isfinite(spread), twins, np.float32(0))
        error = tidied(Error(spread, None, own.open, terms=own.terms), x.array)
        return Tensor(self, x.array, x.dtype, error._replace(twins=None if error.noise is None else twins))


def _with_chance_as_noise(use: Use, y: Tensor, has_twins: bool) -> Error:
    """A kernel takes the other side of a kink by chance, one element at a time.

    A condition therefore has noise where the twins' spread makes it uncertain. It has slack at exact ties,
    and where equal values would all cross together.
    """
    error, condition = y.error, use.inputs[0] if use.inputs else None
    if error.slack is None or condition is None:
        return error
    if y.dtype == "bool" and has_twins:
        alone = _without_equals(reduce(np.subtract, use.arrays), error.slack > 0)
        return tidied(Error(_CROSSING * alone, error.slack * ~alone, error.open), y.array)
    if condition.dtype != "bool" or condition.error.noise is None or not use.operator.broadcasts:
        return error
    by_chance = error.slack * (condition.error.noise > 0)
    return tidied(Error(_CROSSING * by_chance).plus(error._replace(slack=error.slack - by_chance)), y.array)


def _without_equals(values: Array, among: Array) -> Array:
    _, which, counts = np.unique(np.asarray(values)[among], return_inverse=True, return_counts=True)
    alone = np.zeros(among.shape, bool)
    alone[among] = counts[which] == 1
    return alone


def _repeated(use: Use, y: Tensor) -> Array | None:
    """The operand that is broadcast, if one is: the slack is alike where that is."""
    floats = [x for x in use.inputs if x is not None and dtypes.is_float(x.dtype)]
    if not use.operator.broadcasts or len(floats) != len(use.inputs):
        return None
    smallest = min(floats, key=lambda x: x.size)
    return smallest.array if 1 < smallest.size < y.size else None


def _steady(x: Tensor) -> Tensor:
    """`x` without the error that its twins carry."""
    if x.error.twins is None:
        return x
    return Tensor(x.evaluator, x.array, x.dtype, Error(open=x.error.open, terms=x.error.terms))


def _carried(use: Use, results: Sequence[Tensor], shaker: Shaker) -> list[Array]:
    """How far each twin's operands move the results."""
    if (shift := _shift(use, results[0].array, shaker)) is not None:
        return [shift]
    moved: list[Array] = [np.empty((TWINS, *y.shape), shaker.type_for(y.array)) for y in results]
    for twin in range(TWINS):
        arrays = present(partial(_of_twin, twin), use.inputs)
        try:
            for deviations, y, other in zip(moved, results, compute(use, arrays)):
                np.subtract(other.reshape(y.shape), y.array, out=deviations[twin, ...], casting="unsafe")
        except ValueError:  # an inexact operand decides the shape, or whether the input is valid
            for deviations in moved:
                deviations[twin] = np.nan
    return moved


def _shift(use: Use, y: Array, shaker: Shaker) -> Array | None:
    """By the primitive's own rule, where it has one and all is finite."""
    if not use.operator.shift or "float64" in use.dtypes or not np.isfinite(y).all():
        return None

    def move(x: Tensor) -> Array | None:
        twins = x.error.twins
        shape = (TWINS, *[1] * (y.ndim - x.ndim), *x.shape)
        return None if twins is None else twins.astype(kind, copy=False).reshape(shape)

    kind = shaker.type_for(max((y, *(x.array for x in use.inputs if x is not None)), key=np.size))
    shift = call_with(use.operator.shift, [present(move, use.inputs), y, *use.arrays], use.settings)
    return (
        None
        if shift is None
        else np.broadcast_to(shift.astype(shaker.type_for(y), copy=False), (TWINS, *y.shape))
    )


def _of_twin(twin: int, x: Tensor) -> Array:
    return x.array if x.error.twins is None else np.asarray(x.array + x.error.twins[twin])
