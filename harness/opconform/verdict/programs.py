"""A case and its drawn inputs, as the programs that a backend compiles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from opconform.casefile.draw import draw_upstream
from opconform.casefile.model import Case
from opconform.dtypes import Array, name_of
from opconform.graph import (
    Node,
    Program,
    TensorType,
    differentiated,
    gradient_name,
    needed_for,
    upstream_name,
)


def forward_program(case: Case, inputs: Mapping[str, Array]) -> Program:
    return replace(_program(case, inputs, case.nodes, case.outputs), aliases=case.aliases)


def backward_program(case: Case, forward: Program, upstream: Mapping[str, Array]) -> Program:
    assert case.backward is not None
    return replace(
        forward,
        inputs={**forward.inputs, **upstream},
        outputs=tuple(dict.fromkeys(forward.outputs + case.backward.sources)),
        wrt=case.backward.wrt,
        sources=case.backward.sources,
        aliases={},  # autodiff needs the inputs that an in-place update would destroy
    )


def equivalent_program(case: Case, inputs: Mapping[str, Array], first: Program) -> Program | None:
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


def upstream_gradients(
    case: Case, seed: int, inputs: Mapping[str, Array], types: Mapping[str, TensorType], step: int = 0
) -> dict[str, Array]:
    assert case.backward is not None
    how, gradients = case.backward.upstream, {}
    for name in case.backward.sources:
        kind = types[name]
        if not isinstance(how, str):
            gradients[upstream_name(name)] = draw_upstream(case, seed, name, kind, step)
        elif (name_of(inputs[how]), inputs[how].shape) == kind:
            gradients[upstream_name(name)] = inputs[how]
        else:
            raise case.problem(
                f"upstream input {how} must be {kind.dtype} of shape {list(kind.shape)}, like {name}"
            )
    return gradients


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
