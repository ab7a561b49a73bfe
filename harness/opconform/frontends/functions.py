"""The harness as functions, for programs such as autotuners that want its verdicts."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from opconform.adapter.backend import Backend
from opconform.casefile.case import Case
from opconform.casefile.load import load
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.check.results import result_of
from opconform.check.target import Target
from opconform.common.backend_name import BackendName
from opconform.common.graph import FORWARD
from opconform.common.observation import Observation, Sample
from opconform.common.placement import laid_out
from opconform.common.result import Result
from opconform.dtypes import Array
from opconform.ops.accuracy.precision import FULL, Declared
from opconform.report.groups import with_groups
from opconform.runner import spelling
from opconform.runner.gates import Gates
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings


def load_cases(*paths: str | PathLike[str], ops: Iterable[str] = ()) -> list[Case]:
    """The cases in files or folders, by default the built-in suite; with `ops`, those that use any."""
    names = [spelling.operator(name) for name in ([ops] if isinstance(ops, str) else ops)]
    return load([Path(path) for path in paths or ["builtin"]], ops=names)


def run(
    cases: Iterable[Case], backend: str | Backend, *, seed: int = 0, allow_weak: bool = False
) -> list[Result]:
    """Every check of `cases`: on a `Backend` in this process, or in workers on what `-b` would take.

    A blind pass that its case does not explain is `unexpected`, unless `allow_weak` is given.
    """
    with Runner([backend], Settings(seed=seed)) as runner:
        results = runner.run(Selection().checks(cases, list(runner.backends)), vetted=True)
        return with_groups(list(map(Gates(allow_weak=allow_weak).allowing, results)))


class Check:
    """One case in one direction, for a caller that runs the kernel itself.

    It judges values. `aliases`, `lowered`, `train` and `equivalent` need a live backend, and so `run`.
    """

    def __init__(
        self,
        case: Case,
        direction: str = FORWARD,
        *,
        seed: int = 0,
        precision: Declared = FULL,
        allow_weak: bool = False,
    ) -> None:
        if direction not in case.directions:
            raise ValueError(f"{case.id} has no {direction} check")
        if case.raises is not None:
            raise ValueError(f"{case.id} has invalid input, and so no values to judge")
        self.case, self.direction = case, direction
        self._gates = Gates(allow_weak=allow_weak)
        self._answers = Answers(Drawn(case.values_only(), seed))
        self._target = Target("arrays", BackendName("arrays"), precision)
        answer, _ = self._answers.with_objection(direction, self._target)
        self._inputs = {**self._answers.drawn.inputs, **answer.program.inputs}
        self._expected = list(answer.expected())

    @property
    def inputs(self) -> dict[str, Array]:
        """Fresh copies, in the case's layouts. A backward check also has `upstream(y)` for each output y."""
        return {name: laid_out(array, self.case.layouts.get(name)) for name, array in self._inputs.items()}

    @property
    def reference(self) -> dict[str, Array]:
        """The outputs, or each `grad(x)`; floats as float64."""
        return {expected.name: expected.value.copy() for expected in self._expected}

    @property
    def bounds(self) -> dict[str, Array]:
        """How far each element may be from the reference; infinite where any value is right."""
        return {expected.name: expected.limits() for expected in self._expected}

    def judge(self, arrays: Mapping[str, ArrayLike]) -> Result:
        """`arrays` has the names that `reference` has."""
        sample = Sample({name: np.asarray(array) for name, array in arrays.items()})
        result = result_of(self._answers, self._target, self.direction, Observation((sample,)))
        return self._gates.allowing(result)
