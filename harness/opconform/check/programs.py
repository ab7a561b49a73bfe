"""A case and its drawn inputs, as the programs that a backend compiles."""

import traceback
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from opconform.answer.solve import typed, with_types
from opconform.casefile.case import Case
from opconform.casefile.draw import draw_inputs, draw_second_upstream, draw_upstream
from opconform.common.graph import (
    FORWARD,
    Node,
    Program,
    TensorType,
    differentiated,
    gradient_name,
    needed_for,
    upstream_name,
)
from opconform.common.layouts import LAYOUTS
from opconform.dtypes import Array, name_of
from opconform.ops import lookup
from opconform.ops.core import InvalidInput
from opconform.ops.core.validation import CannotFollow, TooLarge
from opconform.reference.slicing.footprint import require_room_for_tensors


class Drawn:
    """A case with one seed. Whatever needs its programs raises BadFile if it is invalid without saying so."""

    def __init__(self, case: Case, seed: int = 0) -> None:
        self.case, self.seed = case, seed
        self._programs: dict[str, tuple[Program, ...]] = {}

    @cached_property
    def inputs(self) -> dict[str, Array]:
        try:
            require_room_for_tensors(TensorType(spec.dtype, spec.shape) for spec in self.case.inputs.values())
        except TooLarge as error:
            raise self.case.problem(str(error)) from None
        return draw_inputs(self.case, self.seed)

    def programs(self, direction: str) -> tuple[Program, ...]:
        """The case's graph, then its equivalent if it has one."""
        if direction not in self._programs:
            first = self._forward if direction == FORWARD else self._backward()
            second = self.case.equivalent and _equivalent_program(self.case, self.inputs, first)
            self._programs[direction] = (first, self._typed(second)) if second else (first,)
        return self._programs[direction]

    def upstream(self, step: int = 0) -> dict[str, Array]:
        assert self.case.backward is not None
        how, gradients = self.case.backward.upstream, {}
        for name in self.case.backward.sources:
            kind = self._forward.types[name]
            if not isinstance(how, str):
                gradients[upstream_name(name)] = draw_upstream(self.case, self.seed, name, kind, step)
            elif (name_of(self.inputs[how]), self.inputs[how].shape) == kind:
                gradients[upstream_name(name)] = self.inputs[how]
            else:
                raise self.case.problem(
                    f"upstream input {how} must be {kind.dtype} of shape {list(kind.shape)}, like {name}"
                )
        layout = self.case.backward.layout
        if layout and all(gradient.ndim < LAYOUTS[layout] for gradient in gradients.values()):
            raise self.case.problem(f"{layout} needs an upstream gradient of at least {LAYOUTS[layout]} axes")
        return gradients

    @cached_property
    def _forward(self) -> Program:
        return self._typed(forward_program(self.case, self.inputs))

    def _backward(self) -> Program:
        forward, backward = self._forward, self.case.backward
        assert backward is not None
        again = {
            upstream_name(gradient_name(x)): draw_second_upstream(self.case, self.seed, x, forward.types[x])
            for x in backward.wrt
            if backward.order > 1
        }
        program = replace(
            forward,
            inputs={**forward.inputs, **self.upstream(), **again},
            order=backward.order,
            outputs=tuple(dict.fromkeys(forward.outputs + backward.sources)),
            wrt=backward.wrt,
            sources=backward.sources,
            aliases={},  # autodiff needs the inputs that an in-place update would destroy
        )
        return with_types(program, forward.types)

    def _typed(self, program: Program) -> Program:
        try:
            if program.valid:
                program = typed(program)
                require_room_for_tensors(program.types[name] for name in (*program.inputs, *program.results))
            return program
        except (InvalidInput, TooLarge) as error:
            raise self.case.problem(str(error)) from None
        except Exception as error:
            if not any(lookup(node.op).is_users for node in program.nodes):
                raise
            raise self.case.problem(_in_a_definition(error)) from None


def _in_a_definition(error: Exception) -> str:
    """With the line of the user's definition that it came from."""
    ours = Path(__file__).parents[1]
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not Path(f.filename).is_relative_to(ours)
    ]
    if not frames or isinstance(error, CannotFollow):
        return str(error)
    return f"{frames[0].filename}:{frames[0].lineno}: {error}"


def forward_program(case: Case, inputs: Mapping[str, Array]) -> Program:
    return replace(_program(case, inputs, case.nodes, case.outputs), aliases=case.aliases)


def _equivalent_program(case: Case, inputs: Mapping[str, Array], first: Program) -> Program | None:
    """The part of the case's second graph that restates results of `first`, if any does."""
    made = {name for node in case.equivalent for name in node.outputs}
    if not first.wrt:
        outputs = tuple(name for name in first.outputs if name in made)
        return _program(case, inputs, needed_for(case.equivalent, outputs), outputs) if outputs else None
    stated = tuple(name for name in made.intersection(first.results) if differentiated(name))
    if not made.issuperset(first.sources):
        return (
            _program(case, inputs, needed_for(case.equivalent, stated), tuple(sorted(stated)))
            if stated
            else None
        )
    outputs = first.sources + tuple(sorted(stated))
    second = _program(case, inputs, needed_for(case.equivalent, outputs), outputs)
    values = {*second.inputs, *(name for node in second.nodes for name in node.outputs)}
    upstream = {name: first.inputs[name] for name in map(upstream_name, first.sources)}
    wrt = tuple(name for name in first.wrt if name in values and gradient_name(name) not in stated)
    return (
        replace(second, inputs={**second.inputs, **upstream}, wrt=wrt, sources=first.sources)
        if wrt
        else second
    )


def _program(
    case: Case, inputs: Mapping[str, Array], nodes: Sequence[Node], outputs: tuple[str, ...]
) -> Program:
    used = {name for node in nodes for name in node.inputs}
    given = {name: array for name, array in inputs.items() if name in used}
    return Program(
        tuple(nodes),
        inputs={name: array for name, array in given.items() if not case.inputs[name].const},
        constants={name: array for name, array in given.items() if case.inputs[name].const},
        outputs=outputs,
        valid=case.raises is None,
    )
