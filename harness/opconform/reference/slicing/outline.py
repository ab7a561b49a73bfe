"""All the steps of the reference, forward and backward and with every hint, as a list to compute later."""

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from opconform import dtypes
from opconform.ops.accuracy.error import Error
from opconform.ops.accuracy.hints import ErrorRule
from opconform.ops.accuracy.precision import Declared
from opconform.ops.core import Tensor
from opconform.ops.core.axes import Axes, pointwise
from opconform.ops.core.choices import Way
from opconform.ops.core.tensor import present
from opconform.ops.users.followed import UNORDERED
from opconform.reference.bounded import Reference
from opconform.reference.slicing.shapes import zeros
from opconform.reference.slicing.sketch import Event, Sketch, Symbol, Value, events_for, value_of
from opconform.reference.tape import Operands, Step, Use

_FEW = 32  # elements of a constant that is worth knowing again


class Outline(Sketch, Reference):
    """A step that has been taken already is not taken again, as gradient rules often would."""

    def __init__(self, declared: Declared, taken: frozenset[str], way: Way | None = None) -> None:
        Reference.__init__(self, declared, taken, way=way)
        self.op = ""
        self._made: dict[Hashable, list[Value]] = {}

    def constant(self, value: Any, dtype: str) -> Tensor:
        x = super().constant(value, dtype)
        return x if x.size > _FEW else self._once((dtype, x.shape, x.array.tobytes()), lambda: [x])[0]

    def primitive(self, use: Use) -> Sequence[Tensor]:
        if not all(isinstance(value, int | float | str | list) for value in use.attrs.values()):
            return super().primitive(use)
        key = self.op, use.operator, repr(use.attrs), use.dtypes, *present(value_of, use.inputs)
        return self._once(key, functools.partial(super().primitive, use))

    def _once(self, key: Hashable, make: Callable[[], Sequence[Tensor]]) -> list[Tensor]:
        if key not in self._made:
            self._made[key] = list(map(value_of, make()))
        return [Symbol(self, value) for value in self._made[key]]

    def is_in_doubt(self, x: Tensor) -> bool:
        """Errors are not known yet, so whatever comes from given floats, or from a tie, may be."""
        events = events_for([value_of(x)], lambda value: False)
        operands = (value for event in events for value in event.operands if value and value.name is not None)
        has_ties = any(event.use and event.use.operator is UNORDERED for event in events)
        return has_ties or any(dtypes.is_float(value.dtype) for value in operands)

    def entering(self, op: str) -> None:
        super().entering(op)
        self.op = op

    def noted(self, event: Event, outputs: list[Value]) -> list[Tensor]:
        event.op = self.op
        return super().noted(event, outputs)

    def annotate(
        self, tensor: Tensor, rule: ErrorRule, operands: Operands, gradient_hint: Any = None
    ) -> Tensor:
        result = self._with_another_error(tensor, operands, revise=rule)
        self.tape.append(Step([tensor], [result], gradient_hint=gradient_hint))
        return result

    def amended(self, x: Tensor, rule: ErrorRule, *operands: Tensor) -> Tensor:
        return self._with_another_error(x, operands, amend=rule)

    def composed(self, use: Use, results: Sequence[Tensor]) -> Sequence[Tensor]:
        """One with a rule of its own has a single output, which comes after its inputs among the operands."""
        if use.operator.error is None:
            return super().composed(use, results)
        operands = [*use.inputs, *results]
        axes = pointwise(*operands) if use.operator.axes is pointwise else None
        return self._same_value(Event(present(value_of, operands), axes, use._replace(inputs=())), results[0])

    def _undefined(self, use: Use) -> Error | None:
        """What is undefined of a composite's floats depends on their shapes alone."""
        plain = present(
            lambda x: Tensor(self, zeros(x.shape, x.dtype), x.dtype) if dtypes.is_float(x.dtype) else x,
            use.inputs,
        )
        return super()._undefined(use._replace(inputs=plain))

    def _with_another_error(self, x: Tensor, others: Operands, **rule: Any) -> Tensor:
        operands = [x, *others]
        axes = None
        if all(each is None or _lines_up(each, x.shape) for each in others):
            axes = Axes(present(lambda each: _beside(each.shape, x.shape), operands), range(-x.ndim, 0))
        return self._same_value(Event(present(value_of, operands), axes, **rule), x)[0]

    def _same_value(self, event: Event, x: Tensor) -> list[Tensor]:
        is_at_hand = all(each is None or each.is_at_hand for each in event.operands)
        return self.noted(event, [Value(x.shape, x.dtype, value_of(x).array if is_at_hand else None)])


def _lines_up(read: Tensor, target: tuple[int, ...]) -> bool:
    """Whether the axes of a hint's operand can be told from its shape."""
    if read.size <= 1 or read.ndim == len(target):
        return True
    return read.ndim < len(target) and all(a in (1, b) for a, b in zip(read.shape[::-1], target[::-1]))


def _beside(shape: tuple[int, ...], target: tuple[int, ...]) -> list[int | None]:
    """The labels of a tensor that a hint reads. Where its axes differ from the target's, it is read whole."""
    return [
        axis if -axis <= len(target) and shape[axis] == target[axis] else None
        for axis in range(-len(shape), 0)
    ]
