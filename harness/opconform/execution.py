"""Running one check on a backend and observing what it does. This is all that a worker process does."""

import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from opconform import dtypes
from opconform.backend import NATIVE, Backend, Compiled, HarnessError, Unsupported
from opconform.dtypes import Array
from opconform.graph import Program, gradient_name
from opconform.layouts import laid_out

COMPILING, RUNNING = "compiling", "running"
REJECTED = "rejected"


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


@dataclass(frozen=True)
class Sample:
    """One run of one program."""

    program: int
    step: int
    repetition: int
    values: Mapping[str, Array]
    changed_inputs: Mapping[str, Array]  # what this step ran on, where that is not the program's own
    modified: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()  # the outputs in `Program.aliases` that do share their input's memory
    faults: tuple[str, ...] = ()


@dataclass(frozen=True)
class Observation:
    samples: tuple[Sample, ...] = ()
    # Why the backend did not finish: rejected, or the status unsupported, error, crash or timeout.
    stopped: str = ""
    message: str = ""
    via: str = NATIVE
    remarks: tuple[str, ...] = ()
    node_counts: Mapping[str, int] | None = None
    graphs: Mapping[str, bytes] = field(default_factory=dict)


def execute(backend: Backend, job: Job, entering: Callable[[str], None] = lambda phase: None) -> Observation:
    """`entering` is told before each compilation and each run, so that they can be timed apart."""
    seen = Observation()
    samples: list[Sample] = []
    try:
        if job.programs[0].direction not in backend.directions:
            raise Unsupported(f"it has no {job.programs[0].direction} pass")
        if job.layouts and not backend.takes_strides:
            raise Unsupported("it takes contiguous tensors only")
        for index, program in enumerate(job.programs):
            entering(COMPILING)
            compiled = backend.compile(_private(program))
            if index == 0:
                graphs = dict(compiled.graphs) if job.keep_graphs else {}
                seen = Observation(via=compiled.via, node_counts=compiled.node_counts, graphs=graphs)
            samples += _samples(compiled, job, index, entering)
            seen = replace(seen, remarks=tuple(dict.fromkeys(seen.remarks + compiled.remarks)))
    except Exception as error:
        stopped, message = _interpret(backend, error)
        return replace(seen, samples=tuple(samples), stopped=stopped, message=message)
    return replace(seen, samples=tuple(samples))


def _private(program: Program) -> Program:
    """So that nothing a backend does to its constants reaches another check."""
    if not program.constants:
        return program
    return replace(program, constants={name: array.copy() for name, array in program.constants.items()})


def _interpret(backend: Backend, error: Exception) -> tuple[str, str]:
    meaning = error if isinstance(error, Unsupported | HarnessError) else backend.explain(error)
    if isinstance(meaning, Unsupported):
        return "unsupported", str(meaning) or "the backend says that it cannot"
    if isinstance(meaning, HarnessError):
        return "error", f"{meaning}\n{''.join(traceback.format_tb(error.__traceback__, -2)).rstrip()}"
    return REJECTED, f"{type(meaning).__name__}: {meaning}".strip()


def _samples(compiled: Compiled, job: Job, index: int, entering: Callable[[str], None]) -> Iterator[Sample]:
    program, training = job.programs[index], job.training
    upstreams = training.upstreams if training and program.wrt else ()
    changed: dict[str, Array] = {}
    for step in range(len(upstreams) + 1):
        inputs = {**program.inputs, **changed}
        for repetition in range(job.repeat):
            entering(RUNNING)
            sample = _observe(
                compiled, program, inputs, job.layouts, Sample(index, step, repetition, {}, changed)
            )
            yield sample
        if training and step < len(upstreams):
            weights = _descend(inputs, sample.values, training)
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


def _observe(
    compiled: Compiled,
    program: Program,
    inputs: Mapping[str, Array],
    layouts: Mapping[str, str],
    blank: Sample,
) -> Sample:
    given = {name: laid_out(array, layouts.get(name)) for name, array in inputs.items()}
    outcome = compiled.run(dict(given))
    after = given if outcome.inputs_after is None else outcome.inputs_after
    values = {name: np.asarray(value) for name, value in outcome.values.items()}

    def shares(output: str, source: str) -> bool:
        if outcome.shared is not None:
            return (output, source) in outcome.shared
        return output in values and np.shares_memory(values[output], given[source])

    return replace(
        blank,
        values={name: value.copy() for name, value in values.items()},  # the next run may reuse the memory
        modified=tuple(name for name, array in after.items() if array.tobytes() != inputs[name].tobytes()),
        shared=tuple(
            out for out, source in program.aliases.items() if not inputs[source].size or shares(out, source)
        ),
        faults=outcome.faults,
    )
