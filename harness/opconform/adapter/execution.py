"""Running one check on a backend and observing what it does. This is all that a worker process does."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Backend, Compiled, HarnessError, Outcome, Unsupported
from opconform.adapter.limits import Limits
from opconform.dtypes import Array
from opconform.model.graph import Program, gradient_name
from opconform.model.layouts import laid_out
from opconform.model.observation import Observation, Sample
from opconform.model.result import ERROR, NATIVE, REJECTED, UNSUPPORTED
from opconform.ops.core import InvalidInput

COMPILING, RUNNING = "compiling", "running"
_MANY = 1 << 14  # elements, from which on a copy costs more than a comparison
_MISTAKES = (NameError, AttributeError, ImportError, SyntaxError, RecursionError, MemoryError)
# Python's own words for a TypeError that is about the code, where a kernel's would be about a dtype or shape.
_MISCALL = re.compile(
    r"positional argument|keyword(-only)? argument|multiple values for argument|'NoneType'|is not callable"
)


@dataclass(frozen=True)
class Training:
    lr: float
    update: tuple[str, ...]
    upstreams: tuple[Mapping[str, Array], ...]  # for each step after the first


@dataclass(frozen=True)
class Job:
    programs: tuple[Program, ...]  # the case's graph, then its equivalent if it has one
    layouts: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)  # to add to the backend's own
    training: Training | None = None
    repeat: int = 1
    keep_graphs: bool = False


def execute(
    backend: Backend,
    job: Job,
    entering: Callable[[str], None] = lambda phase: None,
    limits: Limits | None = None,
) -> Observation:
    """`entering` is told before each compilation and each run, so that they can be timed apart."""
    seen = Observation()
    samples: list[Sample] = []
    try:
        if job.programs[0].direction not in backend.directions:
            raise Unsupported(f"it has no {job.programs[0].direction} pass")
        if job.layouts and not backend.takes_strides:
            raise Unsupported("it takes contiguous tensors only")
        limits = limits or Limits.of(backend)
        if limits != (False, True):
            job = replace(job, programs=tuple(map(limits.applied, job.programs)))
        for index, program in enumerate(job.programs):
            entering(COMPILING)
            # Its own constants, so that what it does to them shows, and reaches no other check.
            constants = {name: laid_out(c, job.layouts.get(name)) for name, c in program.constants.items()}
            # A compiler may specialise on strides, so it is shown those that it will be given.
            strided = {x: laid_out(a, job.layouts[x]) for x, a in program.inputs.items() if x in job.layouts}
            if constants or strided:
                program = replace(program, constants=constants, inputs={**program.inputs, **strided})
            compiled = backend.compile(program)
            if index == 0:
                graphs = dict(compiled.graphs) if job.keep_graphs else {}
                nodes = compiled.lowered.nodes if compiled.lowered and compiled.via != NATIVE else ()
                parts = tuple(sorted({node.op for node in nodes}))
                seen = Observation(
                    parts=parts, via=compiled.via, node_counts=compiled.node_counts, graphs=graphs
                )
            samples += _samples(compiled, constants, job, index, entering)
            seen = replace(seen, remarks=tuple(dict.fromkeys(seen.remarks + compiled.remarks)))
    except Exception as error:
        stopped, message = _interpret(backend, error, job.programs[0].valid)
        notes = tuple(getattr(error, "__notes__", ()))
        seen = replace(seen, stopped=stopped, message=message, notes=notes, by_mistake=_is_mistake(error))
    return replace(seen, samples=tuple(samples))


def _is_mistake(error: Exception) -> bool:
    is_miscall = isinstance(error, TypeError) and _MISCALL.search(str(error))
    return isinstance(error, _MISTAKES) or bool(is_miscall)


def _interpret(backend: Backend, error: Exception, valid: bool) -> tuple[str, str]:
    if isinstance(error, InvalidInput):
        # Our own validation, met while decomposing or filling defaults, says nothing of the backend.
        if not valid:
            return UNSUPPORTED, "this invalid input cannot be put to an operator of its own"
        error = HarnessError(str(error)).with_traceback(error.__traceback__)
    meaning = error if isinstance(error, Unsupported | HarnessError) else backend.explain(error)
    if isinstance(meaning, Unsupported):
        return UNSUPPORTED, str(meaning) or "the backend says that it cannot"
    if isinstance(meaning, HarnessError):
        return ERROR, f"{meaning}\n{''.join(traceback.format_tb(error.__traceback__, -2)).rstrip()}"
    return REJECTED, f"{type(meaning).__name__}: {meaning}".strip()


def _samples(
    compiled: Compiled, constants: Mapping[str, Array], job: Job, index: int, entering: Callable[[str], None]
) -> Iterator[Sample]:
    program, training = job.programs[index], job.training
    upstreams = training.upstreams if training and program.wrt else ()
    changed: dict[str, Array] = {}
    for step in range(len(upstreams) + 1):
        inputs = {**program.inputs, **changed}
        for repetition in range(job.repeat):
            entering(RUNNING)
            given = {name: laid_out(array, job.layouts.get(name)) for name, array in inputs.items()}
            outcome = compiled.run(dict(given))
            if training and not outcome.values.keys() >= set(program.outputs):
                raise Unsupported("training needs the forward pass too")
            if training and not set(outcome.waived).isdisjoint(map(gradient_name, training.update)):
                raise Unsupported("training needs a gradient that it does not give")
            # Copies, since the next run may reuse the memory.
            values = {name: np.array(value) for name, value in outcome.values.items()}
            yield Sample(
                index,
                step,
                repetition,
                values,
                changed,
                modified(
                    {**program.constants, **inputs}, {**constants, **given, **(outcome.inputs_after or {})}
                ),
                _shared(program, given, outcome),
                outcome.faults,
                outcome.waived,
            )
        if training and step < len(upstreams):
            weights = _descend(inputs, values, training)
            if weights is None:
                return
            changed = {**weights, **upstreams[step]}


def _descend(
    inputs: Mapping[str, Array], values: Mapping[str, Array], how: Training
) -> dict[str, Array] | None:
    """One step of plain SGD; None if the gradients are malformed, which the verdict reports."""
    weights = {}
    for name in how.update:
        weight, gradient = inputs[name], values.get(gradient_name(name))
        if gradient is None or gradient.shape != weight.shape or gradient.dtype != weight.dtype:
            return None
        stepped = dtypes.widest(weight) - how.lr * dtypes.widest(gradient)
        weights[name] = dtypes.convert(stepped, dtypes.name_of(weight))
    return weights


def modified(before: Mapping[str, Array], after: Mapping[str, Array]) -> tuple[str, ...]:
    return tuple(name for name, array in before.items() if not _same_bits(array, after[name]))


def _same_bits(a: Array, b: Array) -> bool:
    if a.size < _MANY or (a.shape, a.dtype) != (b.shape, b.dtype):
        return a.tobytes() == b.tobytes()
    return np.array_equal(a.view(f"u{a.itemsize}"), b.view(f"u{b.itemsize}"))


def _shared(program: Program, given: Mapping[str, Array], outcome: Outcome) -> tuple[str, ...]:
    def shares(output: str, source: str) -> bool:
        if outcome.shared is not None:
            return (output, source) in outcome.shared
        return output in outcome.values and np.shares_memory(outcome.values[output], given[source])

    # An empty tensor has no memory to share.
    return tuple(
        out for out, source in program.aliases.items() if not given[source].size or shares(out, source)
    )
