"""What a backend is given for a check. It takes types and shapes, and no reference."""

from collections.abc import Mapping
from dataclasses import replace

from opconform.adapter.execution import Job, Training
from opconform.check.programs import Drawn
from opconform.check.target import Target
from opconform.common.graph import BACKWARD, FORWARD, Program, SymbolicShape, upstream_name


def job_for(
    drawn: Drawn, target: Target, direction: str, *, repeat: int = 1, keep_graphs: bool = False
) -> Job:
    case = drawn.case
    first, *others = drawn.programs(direction)
    if keep_graphs or (direction == FORWARD and target.pick(case.lowered)):
        first = replace(first, inspected=True)
    training = None
    if case.train and direction == BACKWARD:
        upstreams = tuple(map(drawn.upstream, range(1, case.train.steps)))
        training = Training(case.train.lr, case.train.update, upstreams)
    given = {name for program in (first, *others) for name in (*program.inputs, *program.constants)}
    layouts = {name: layout for name, layout in case.layouts.items() if name in given}
    options = {key: value for each in target.pick(case.options) for key, value in each.items()}
    job = Job((first, *others), layouts, options, training, repeat, keep_graphs, case.may_modify)
    if not case.dynamic:
        return job
    calls = [*(Drawn(row, drawn.seed).programs(direction)[0] for row in case.dynamic.earlier), first]
    compiled = replace(
        calls[0], dynamic=_with_upstream(case.dynamic.shapes, first), inspected=first.inspected
    )
    inputs = tuple(call.inputs for call in calls)
    return replace(job, programs=(compiled,), calls=inputs[1:], unobserved=len(calls) - 1)


def _with_upstream(shapes: Mapping[str, SymbolicShape], program: Program) -> dict[str, SymbolicShape]:
    """No more is known of an upstream gradient's axes than that they may change."""
    upstream = map(upstream_name, program.sources if shapes else ())
    return {**shapes, **{x: tuple(f"{x}.{axis}" for axis in range(program.inputs[x].ndim)) for x in upstream}}
