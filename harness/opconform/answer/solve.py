"""From a program and its arrays to the answer."""

import weakref
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from opconform.answer.answer import Answer
from opconform.answer.expected import Expected, derived
from opconform.answer.regrouping import may_be_regrouped, with_room_to_regroup
from opconform.answer.sharpen import is_dull, with_twins
from opconform.dtypes import Array
from opconform.model.graph import Program, TensorType, differentiated, gradient_name, upstream_name
from opconform.ops import lookup
from opconform.ops.accuracy.precision import FULL, Declared
from opconform.ops.core import InvalidInput, Tensor
from opconform.reference.bounded import Reference
from opconform.reference.evaluator import Float64
from opconform.reference.twins import Twins


def solve(program: Program, arrays: Mapping[str, Array] | None = None, precision: Declared = FULL) -> Answer:
    """`arrays` replace the program's inputs of the same names. Raises TooLarge."""
    return Solver(precision).solve(program, arrays)


def typed(program: Program) -> Program:
    """With the type of every value, which costs no bound and no gradient. Raises InvalidInput, TooLarge."""
    evaluator = Float64()
    values = evaluator.forward(program)
    evaluator.forget()
    return with_types(program, {name: TensorType(value.dtype, value.shape) for name, value in values.items()})


def with_types(program: Program, types: Mapping[str, TensorType]) -> Program:
    """`types` are those of the forward pass; a gradient has its value's."""
    upstream = {upstream_name(name): types[name] for name in program.sources}
    gradients = {gradient_name(name): types[name] for name in program.wrt}
    return replace(program, types={**types, **upstream, **gradients})


class Solver:
    """Keeps the first forward pass that it computes, so that a backward program need not repeat it."""

    def __init__(self, precision: Declared = FULL, taken: frozenset[str] = frozenset()) -> None:
        self._precision, self._taken = precision, taken
        self._kept: tuple[Program, Reference, dict[str, Tensor]] | None = None

    def solve(
        self, program: Program, arrays: Mapping[str, Array] | None = None, judged: Collection[str] = ()
    ) -> Answer:
        """`judged` names the results that are wanted, if not all are."""
        program = replace(program, inputs={**program.inputs, **arrays}) if arrays else program
        try:
            reference, values = self._forward(program)
            values = {**values, **_gradients(program, reference, values)}
        except InvalidInput as error:
            return Answer(program, invalid=str(error))
        full = self._precision == FULL
        with np.errstate(all="ignore"):
            tensors = {
                name: derived(name, values[name], is_gradient=bool(differentiated(name)), full_precision=full)
                for name in judged or program.results
            }
            if _is_one_step(program):
                tensors = {name: replace(each, one_step=True) for name, each in tensors.items()}
            else:
                tensors |= self._sharpened(program, [each for each in tensors.values() if is_dull(each)])
            if may_be_regrouped(program):
                tensors |= {n: with_room_to_regroup(each) for n, each in tensors.items() if differentiated(n)}
        # A step inside a composite may be undefined where its result is never used.
        undefined = reference.met_undefined and any(values[n].error.open is not None for n in program.results)
        again = partial(_solved_anew, program, judged, self._precision)
        met = [] if self._taken else sorted(reference.reading.met)
        choices = (taken for count in range(len(met)) for taken in combinations(met, count + 1))
        return Answer(
            replace(program, types={name: TensorType(x.dtype, x.shape) for name, x in values.items()}),
            tensors,
            undefined=undefined,
            readings={"; ".join(taken): cache(partial(again, frozenset(taken), None)) for taken in choices},
            on_inputs=partial(again, self._taken),
        )

    def _sharpened(self, program: Program, dull: Sequence[Expected]) -> dict[str, Expected]:
        if not dull:
            return {}
        twins = Twins(self._precision, self._taken, any(each.open is not None for each in dull))
        values = twins.forward(program)
        values |= _gradients(program, twins, values)
        twins.forget()
        return {each.name: with_twins(each, values[each.name].error) for each in dull}

    def _forward(self, program: Program) -> tuple[Reference, dict[str, Tensor]]:
        if self._kept is None or not _starts_with(program, self._kept[0]):
            reference = Reference(self._precision, self._taken)
            weakref.finalize(self, reference.forget)
            evaluated = program, reference, reference.forward(program)
            if self._kept:
                return evaluated[1:]
            self._kept = evaluated
        return self._kept[1:]


def _solved_anew(
    program: Program,
    judged: Collection[str],
    precision: Declared,
    taken: frozenset[str],
    arrays: Mapping[str, Array] | None,
) -> Answer:
    return Solver(precision, taken).solve(program, arrays, judged)


def _is_one_step(program: Program) -> bool:
    """Whether one rule gives the whole bound, which twins could only repeat."""
    first, *others = program.nodes
    return not others and not program.wrt and lookup(first.op, first.opset).error is not None


def _starts_with(program: Program, earlier: Program) -> bool:
    """Whether the two have the very same forward pass."""
    read = {name for node in program.nodes for name in node.inputs}
    return (program.nodes is earlier.nodes and program.constants is earlier.constants) and all(
        array is earlier.inputs.get(name) for name, array in program.inputs.items() if name in read
    )


def _gradients(program: Program, reference: Reference, values: Mapping[str, Tensor]) -> dict[str, Tensor]:
    upstream = {}
    for source in program.sources:
        name = upstream_name(source)
        upstream[name] = reference.given(name, program.inputs[name])
        if upstream[name].shape != values[source].shape:
            raise InvalidInput(f"{name} must have shape {list(values[source].shape)}")
    return {**upstream, **reference.backward(program, {**values, **upstream})} if program.wrt else {}
