"""What a backend did with a job."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from opconform.dtypes import Array
from opconform.model.result import NATIVE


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
    waived: tuple[str, ...] = ()  # the results that are not to be judged


@dataclass(frozen=True)
class Observation:
    samples: tuple[Sample, ...] = ()
    # Why the backend did not finish: rejected, or the status unsupported, error, crash or timeout.
    stopped: str = ""
    message: str = ""
    notes: tuple[str, ...] = ()  # of the exception, kept apart so that no `raises` pattern matches them
    via: str = NATIVE
    remarks: tuple[str, ...] = ()
    node_counts: Mapping[str, int] | None = None
    graphs: Mapping[str, bytes] = field(default_factory=dict)
    seconds: float = 0.0
    parts: tuple[str, ...] = ()  # the operators of the graph that it ran, if not the program's own
    by_mistake: bool = False  # the exception is of a kind that nobody raises to reject an input
