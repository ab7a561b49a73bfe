"""Twins: the reference's evaluation, several times over, with a made-up rounding at every step.

A bound must assume the worst of errors that are related, and so it grows by a factor with every layer. In a
twin the errors meet as they do in a kernel. The twins advance together: a value's `error.twins` holds how far
each is from it, and its `error.noise` their spread, which hints and jumps then go by. What a twin does
to an element depends on no other element, so it is the same however a tensor is cut.

Only floats have twins. An index, a code, a whole number or a condition keeps the reference's value, with the
error that its rule gives, so a kink that a kernel could cross counts even if no twin happens to cross it.
"""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.common.graph import Program
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.error import EXACT, Error, underflow
from opconform.ops.accuracy.hints import ErrorRule, ForBounds, More, as_before_storing
from opconform.ops.accuracy.precision import is_full
from opconform.ops.core import Tensor
from opconform.ops.core.tensor import present
from opconform.reference import shaking
from opconform.reference.bounded import Forward, Reference, Subtotal, tidied
from opconform.reference.carrying import carried_by, has_twins, of_codes
from opconform.reference.evaluator import unrounded
from opconform.reference.tape import Operands, Step, Use

# Of the elements within six of the twins' σ of a kink, a kernel takes about 1 in 36 across. The root of that,
# times the 2.3 by which twins are further off, is this share of the jump.
_CROSSING = 0.4
# A float32 step whose bound is this share of the twins' spread would add under 1% to that, and is not shaken.
_NEGLIGIBLE = 0.125
# None of these has a bound of more than this share of a float32 result.
_ELEMENTWISE, _OWN_ERROR = ("Add", "Sub", "Mul", "Div", "Exp"), 32 * dtypes.FORMATS["float32"].roundoff


class Twins(Reference):
    def begin(self, program: Program) -> None:
        super().begin(program)
        self._keeps_tape = bool(program.wrt)

    def entering(self, op: str) -> None:
        super().entering(op)
        if not self._keeps_tape:
            self.forget()

    def surveyed(self, use: Use, share: float) -> Subtotal:
        found = super().surveyed(use._replace(inputs=present(self._steady, use.inputs)), share)
        if not any(map(has_twins, use.inputs)):
            return found
        return found._replace(twins=carried_by(use, [found.total])[0])

    def totalled(self, use: Use, found: Subtotal) -> Tensor:
        y = super().totalled(use, found)
        return self._shaken(use.operator.name, y, found.twins, y.error)

    def given(self, name: str, array: Array) -> Tensor:
        x = super().given(name, array)
        return x if x.error.exact else self._shaken("given", x, None, x.error)

    def constant(self, value: Any, dtype: str) -> Tensor:
        x = super().constant(value, dtype)
        return x if x.error.exact else self._with_twins(x, shaking.of_constant(x.array, dtype), x.error)

    def annotate(
        self, tensor: Tensor, rule: ErrorRule, operands: Operands, gradient_hint: Any = None
    ) -> Tensor:
        """The twins are drawn in where the hint lessens the error, and shaken by whatever it adds."""
        old, twins = tensor.error, tensor.error.twins
        if isinstance(rule, ForBounds):
            return super().annotate(tensor, lambda x: x.error, (), gradient_hint)
        if rule is as_before_storing:
            return super().annotate(tensor, rule, operands, gradient_hint)
        if tensor.dtype not in dtypes.FLOATS:
            result = super().annotate(tensor, rule, operands, gradient_hint)
            if tensor.dtype == "bool" and old.noise is not None and (new := result.error).slack is not None:
                result.error = tidied(new._replace(slack=new.slack * (old.noise == 0)), tensor.array)
            return result
        if twins is not None and isinstance(rule, More):
            added = Error(open=old.open).plus(rule.more(tensor, *operands))
        elif twins is not None and (added := rule(tensor, *operands)).noise is not None:
            twins, noise = _drawn_in(twins, old.noise, added.noise)
            added = added._replace(noise=noise)
        else:
            twins, added = None, rule(tensor, *operands)
        result = self._shaken(_name_of(rule), tensor, twins, tidied(added, tensor.array), known=old)
        self.tape.append(Step([tensor], [result], gradient_hint=gradient_hint))
        return result

    def _bounded(
        self, use: Use, results: Sequence[Array], forward: Forward, body: Sequence[Tensor] = ()
    ) -> list[Tensor]:
        def by_rule(operands: Operands) -> list[Tensor]:
            return Reference._bounded(self, use._replace(inputs=operands), results, forward)

        name, is_twinned = use.operator.name, any(map(has_twins, use.inputs))
        known = use.inputs[0].error if use.inputs and use.inputs[0] is not None else None
        carried: Sequence[Array | None] = [None] * len(results)
        if is_twinned and not use.operator.jumps and {*use.dtypes} <= {*dtypes.FLOATS}:
            steady = present(self._steady, use.inputs)
            values = [unrounded(*each) for each in zip(results, use.dtypes)]
            carried = [y.error.twins for y in body] or [*carried_by(use, values)]
            near_pole = _may_meet_a_pole(use, values[0])
            quick = (
                None
                if near_pole
                else self._only_carried(use._replace(inputs=steady), values[0], carried[0], known)
            )
            if quick is not None:
                return [quick]
            own = by_rule(steady)
            if near_pole:
                for y, wide in zip(own, by_rule(present(_may_underflow, use.inputs))):
                    y.error = y.error.plus(Error(open=wide.error.open))
        else:
            own = by_rule(use.inputs)
        if use.dtypes[0] in dtypes.NARROW_FLOATS and known and known.twins is not None:
            own[0].error = own[0].error._replace(twins=of_codes(use, own[0]))
        return [
            self._shaken(name, y, twins, _with_chance_as_noise(use, y, is_twinned), _repeated(use, y), known)
            for y, twins in zip(own, carried)
        ]

    def _only_carried(
        self, use: Use, value: Array, twins: Array | None, known: Error | None
    ) -> Tensor | None:
        """The result, if its rule could add nothing that counts, and so need not be run."""
        name, dtype, operands = use.operator.name, use.dtypes[0], [x for x in use.inputs if x is not None]
        if twins is None or not is_full(self.precision) or not all(x.error.exact for x in operands):
            return None
        is_widened = name == "Cast" and dtype == "float32" and operands[0].dtype in dtypes.HALVES
        if is_widened or name in ("Where", "Transpose"):
            return self._with_twins(Tensor(self, value, dtype), twins, EXACT, known)
        is_plain = name in _ELEMENTWISE and not any(x.error.terms for x in operands)
        if not (is_plain and dtype == "float32" and self.coarsest in dtypes.HALVES):
            return None
        y, size = self._with_twins(Tensor(self, value, dtype), twins, EXACT), np.abs(value)
        if (
            y.error.noise is None
            or ((size * (_OWN_ERROR / _NEGLIGIBLE) > y.error.noise) & (size < np.inf)).any()
        ):
            return None
        return y

    def _steady(self, x: Tensor) -> Tensor:
        """`x` without the error that its twins carry."""
        if not has_twins(x):
            return x
        return Tensor(self, x.array, x.dtype, Error(open=self._as_read(x).error.open, terms=x.error.terms))

    def _shaken(
        self,
        name: str,
        x: Tensor,
        twins: Array | None,
        error: Error,
        repeated: Array | None = None,
        known: Error | None = None,
    ) -> Tensor:
        """`known` is an error whose spread need not be found again, should its twins stay as they are."""
        if x.dtype not in dtypes.FLOATS or (twins is None and error.others is not None):
            return Tensor(self, x.array, x.dtype, error)
        error = error._replace(others=None)
        is_shaken = error.noise is not None or error.slack is not None
        if twins is not None and (not is_shaken or (x.dtype == "float32" and self.coarsest in dtypes.HALVES)):
            carried = self._with_twins(x, twins, error, known)
            spread = 0.0 if carried.error.noise is None else carried.error.noise
            if not is_shaken or not (counts := error.reach > spread * _NEGLIGIBLE).any():
                return carried
            noise, slack = (None if part is None else part * counts for part in error.parts[:2])
            error = error._replace(noise=noise, slack=slack)
        if not is_shaken:
            return Tensor(self, x.array, x.dtype, error._replace(twins=None))
        step = shaking.of_step(name, x.array, x.dtype, error, repeated)
        if twins is not None:
            return self._with_twins(x, np.add(step, twins, out=step), error)
        y = self._with_twins(x, step, error)
        y.error = y.error._replace(rounded_once=error.rounded_once, unrounded=error.unrounded)
        return y

    def _with_twins(self, x: Tensor, twins: Array, own: Error, known: Error | None = None) -> Tensor:
        """Where a twin has left the finite numbers and the reference has not, the value is open."""
        if known and known.twins is not None and _is_same(known.twins, twins):
            return Tensor(
                self, x.array, x.dtype, Error(known.noise, None, own.open, terms=own.terms, twins=twins)
            )
        spread = shaking.root_mean_square(twins)
        error = tidied(Error(spread, None, own.open, terms=own.terms), x.array)
        if error.noise is not spread and error.noise is not None:
            twins = np.where(np.isfinite(spread), twins, np.float32(0))
        return Tensor(self, x.array, x.dtype, error._replace(twins=None if error.noise is None else twins))


def _is_same(a: Array, b: Array) -> bool:
    return a is b or (
        isinstance(a, np.ndarray)
        and isinstance(b, np.ndarray)
        and a.__array_interface__["data"][0] == b.__array_interface__["data"][0]
        and (a.shape, a.strides) == (b.shape, b.strides)
    )


def _name_of(rule: Any) -> str:
    while isinstance(rule, More | partial):
        rule = rule.more if isinstance(rule, More) else rule.func
    return str(rule.__qualname__)


def _drawn_in(twins: Array, old: Array, new: Array) -> tuple[Array, Array | None]:
    """The twins, where a hint has lessened their spread; and the noise that it has added."""
    if new is old:
        return twins, None
    if (new < old).any():
        twins = twins * np.fmin(new / old, 1).astype(np.float32)
    return twins, np.sqrt(np.fmax(np.square(new) - np.square(old), 0)) if (new > old).any() else None


def _may_meet_a_pole(use: Use, result: Array) -> bool:
    """Then the rule must see its operands' spread, to tell where that makes a result open."""
    if use.operator.name == "Div" and (divisor := use.inputs[1]) is not None:
        return not np.all(np.abs(divisor.array) > divisor.error.reach + underflow(divisor.dtype))
    return (
        use.operator.restricted
        or use.operator.name == "Reciprocal"
        or (use.operator.name in ("Mul", "MatMul") and not np.isfinite(result).all())
    )


def _may_underflow(x: Tensor) -> Tensor:
    """float32 twins have lost the error of such a value."""
    size = np.abs(x.array)
    if (
        x.dtype not in dtypes.FLOATS
        or x.error.signed_zero
        or not (lost := size * (size < underflow(x.dtype))).any()
    ):
        return x
    return Tensor(x.evaluator, x.array, x.dtype, x.error.plus(Error(slack=lost)))


def _with_chance_as_noise(use: Use, y: Tensor, is_twinned: bool) -> Error:
    """A kernel takes the other side of a kink by chance, one element at a time.

    A condition therefore has noise where the twins' spread makes it uncertain. It has slack at exact ties,
    and where equal values would all cross together.
    """
    error, condition = y.error, use.inputs[0] if use.inputs else None
    if error.slack is None or condition is None:
        return error
    if y.dtype == "bool" and is_twinned:
        alone = _without_equals(reduce(np.subtract, use.arrays), error.slack > 0)
        return tidied(Error(_CROSSING * alone, error.slack * ~alone, error.open), y.array)
    if condition.dtype != "bool" or condition.error.noise is None or not use.operator.broadcasts:
        return error
    by_chance = error.slack * (condition.error.noise > 0)
    return tidied(Error(_CROSSING * by_chance).plus(error._replace(slack=error.slack - by_chance)), y.array)


def _without_equals(values: Array, among: Array) -> Array:
    _, which, counts = np.unique(as_array(values)[among], return_inverse=True, return_counts=True)
    alone = np.zeros_like(among)
    alone[among] = counts[which] == 1
    return alone


def _repeated(use: Use, y: Tensor) -> Array | None:
    """The operand that is broadcast, if one is: the slack is alike where that is."""
    floats = [x for x in use.inputs if x is not None and dtypes.is_float(x.dtype)]
    if not use.operator.broadcasts or len(floats) != len(use.inputs):
        return None
    *sizes, size = use.sizes or [x.size for x in (*floats, y)]
    return floats[sizes.index(min(sizes))].array if 1 < min(sizes) < size else None
