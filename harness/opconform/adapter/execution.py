"""Running one check on a backend and observing what it does. This is all that a worker process does."""

import contextlib
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Backend, Compiled, HarnessError, Outcome, Unsupported
from opconform.adapter.limits import Limits, require_taken
from opconform.adapter.variants.of_graphs import Graph, require_met
from opconform.common.graph import Program, gradient_name
from opconform.common.layouts import fitted
from opconform.common.observation import Observation, Sample, modified, picks
from opconform.common.placement import ZERO, laid_out, placed
from opconform.common.result import CRASH, ERROR, NATIVE, REJECTED, UNSUPPORTED
from opconform.common.variants import Variant, words_of
from opconform.dtypes import Array
from opconform.ops import UnknownOperator
from opconform.ops.core import InvalidInput

COMPILING, RUNNING = "compiling", "running"
_MISTAKES = (NameError, AttributeError, ImportError, SyntaxError, RecursionError, MemoryError)
# Python's own words for a TypeError that is about the code, where a kernel's would be about a dtype or shape.
_MISCALL = re.compile(
    r"positional argument|keyword(-only)? argument|multiple values for argument|'NoneType'|is not callable"
)
# The words of CUDA and HIP, which every framework passes on.
_DEVICE_LOST = re.compile(
    r"device-side assert triggered|an illegal (memory access|instruction) was encountered|misaligned address"
    r"|unspecified launch failure|launch timed out and was terminated|hardware stack error"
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
    may_modify: tuple[str, ...] = ()
    calls: tuple[Mapping[str, Array], ...] = ()  # further inputs for the same compiled graph, after its own
    unobserved: int = 0  # how many calls come before the first that is to be judged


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
        if job.programs[0].dynamic and not backend.takes_dynamic:
            raise Unsupported("it compiles for one set of shapes")
        for program in job.programs:
            require_taken(backend, program)
        limits = limits or Limits.of(backend)
        if limits.wants_constants or not limits.has_views:
            job = replace(job, programs=tuple(map(limits.applied, job.programs)))
        for index, program in enumerate(job.programs):
            entering(COMPILING)
            # Its own constants, so that what it does to them shows, and reaches no other check.
            store = placed if limits.is_thorough else laid_out
            constants = {name: store(c, job.layouts.get(name)) for name, c in program.constants.items()}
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
            require_met(compiled, constants)
            if job.calls:
                samples.extend(_in_turn(compiled, constants, job, entering, limits))
            else:
                samples += _samples(compiled, constants, job, index, entering, limits)
            if index == 0 and program.valid and not (job.layouts or job.calls or program.original):
                samples += _in_variants(backend, compiled, constants, job, entering, limits, samples[0])
            seen = replace(seen, remarks=tuple(dict.fromkeys(seen.remarks + compiled.remarks)))
    except Exception as error:
        stopped, message = _interpret(backend, error, job.programs[0].valid)
        notes = tuple(getattr(error, "__notes__", ()))
        seen = replace(seen, stopped=stopped, message=message, notes=notes, by_mistake=_is_mistake(error))
    return replace(seen, samples=tuple(samples))


def has_lost_the_device(error: BaseException | None) -> bool:
    """After such an error, every later call in the process fails too."""
    return error is not None and bool(_DEVICE_LOST.search(str(error)) or has_lost_the_device(error.__cause__))


def _is_mistake(error: Exception) -> bool:
    is_miscall = isinstance(error, TypeError) and _MISCALL.search(str(error))
    return isinstance(error, _MISTAKES) or bool(is_miscall)


def _interpret(backend: Backend, error: Exception, valid: bool) -> tuple[str, str]:
    if has_lost_the_device(error):
        return CRASH, f"{type(error).__name__}: {error}".strip()
    if isinstance(error, UnknownOperator):  # in a model, which only a backend that reads ONNX takes as it is
        return UNSUPPORTED, str(error)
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
    compiled: Compiled,
    constants: Mapping[str, Array],
    job: Job,
    index: int,
    entering: Callable[[str], None],
    limits: Limits,
) -> Iterator[Sample]:
    program, training = job.programs[index], job.training
    upstreams = training.upstreams if training and program.wrt else ()
    changed: dict[str, Array] = {}
    for step in range(len(upstreams) + 1):
        inputs = {**program.inputs, **changed}
        for repetition in range(job.repeat):
            entering(RUNNING)
            given = {name: _copy(array, job.layouts.get(name), limits) for name, array in inputs.items()}
            require_met(compiled, given)
            outcome = compiled.run(dict(given))
            if training and not outcome.values.keys() >= set(program.outputs):
                raise Unsupported("training needs the forward pass too")
            if training and not set(outcome.waived).isdisjoint(map(gradient_name, training.update)):
                raise Unsupported("training needs a gradient that it does not give")
            sample = _observed(program, constants, inputs, given, outcome)
            if not (program.wrt or repetition):
                sample = replace(sample, more=tuple(_more(compiled, program, inputs, job, entering, limits)))
            if index or step or repetition:
                sample = replace(
                    sample, program=index, step=step, repetition=repetition, changed_inputs=changed
                )
            yield sample
        if training and step < len(upstreams):
            weights = _descend(inputs, sample.values, training)
            if weights is None:
                return
            changed = {**{x: fitted(w, job.layouts.get(x)) for x, w in weights.items()}, **upstreams[step]}


def _more(
    compiled: Compiled,
    program: Program,
    inputs: Mapping[str, Array],
    job: Job,
    entering: Callable[[str], None],
    limits: Limits,
) -> Iterator[dict[str, Array]]:
    for _ in range(program.repeats - 1):
        entering(RUNNING)
        yield picks(compiled.run({x: _copy(a, job.layouts.get(x), limits) for x, a in inputs.items()}).values)


def _in_turn(
    compiled: Compiled,
    constants: Mapping[str, Array],
    job: Job,
    entering: Callable[[str], None],
    limits: Limits,
) -> Iterator[Sample]:
    (program,) = job.programs
    for place, inputs in enumerate((program.inputs, *job.calls)):
        call = replace(program, inputs={name: inputs[name] for name in program.inputs})
        samples = _samples(compiled, constants, replace(job, programs=(call,)), 0, entering, limits)
        if place >= job.unobserved:
            yield from samples
        else:
            with contextlib.suppress(Exception):  # that call has a result of its own
                next(samples)


def _copy(array: Array, layout: str | None, limits: Limits) -> Array:
    """Zeros around it keep a read past its end quiet, so that it shows in the variant that names it."""
    return placed(array, around=ZERO) if limits.is_thorough and not layout else laid_out(array, layout)


def _observed(
    program: Program,
    constants: Mapping[str, Array],
    inputs: Mapping[str, Array],
    given: Mapping[str, Array],
    outcome: Outcome,
) -> Sample:
    # Copies, since the next run may reuse the memory.
    values = {name: np.array(value) for name, value in outcome.values.items()}
    changed = modified(
        {**program.constants, **inputs}, {**constants, **given, **(outcome.inputs_after or {})}
    )
    shared = _shared(program, given, outcome)
    return Sample(values, modified=changed, shared=shared, faults=outcome.faults, waived=outcome.waived)


def _in_variants(
    backend: Backend,
    compiled: Compiled,
    constants: Mapping[str, Array],
    job: Job,
    entering: Callable[[str], None],
    limits: Limits,
    usual: Sample,
) -> Iterator[Sample]:
    if not (limits.is_thorough or limits.protects or compiled.promises):
        return

    def entering_variant(variant: Variant) -> None:
        entering(f"{RUNNING} {words_of(variant.name)}" if variant.name else RUNNING)

    def refusal(error: Exception) -> str:
        stopped, message = _interpret(backend, error, valid=True)
        if stopped == REJECTED:
            return "\n".join([message, *getattr(error, "__notes__", ())])
        raise Unsupported(message) if stopped == UNSUPPORTED else error

    program = job.programs[0]
    observe = partial(_observed, program, constants)
    graph = Graph(backend, compiled, program, usual, job.may_modify, entering_variant, observe, refusal)
    yield from graph.samples(limits)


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


def _shared(program: Program, given: Mapping[str, Array], outcome: Outcome) -> tuple[str, ...]:
    def shares(output: str, source: str) -> bool:
        if outcome.shared is not None:
            return (output, source) in outcome.shared
        return output in outcome.values and np.shares_memory(outcome.values[output], given[source])

    # An empty tensor has no memory to share.
    return tuple(
        out for out, source in program.aliases.items() if not given[source].size or shares(out, source)
    )
