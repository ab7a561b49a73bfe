"""The checks that together judge a model: an ONNX file's nodes and outputs, or a watched block's calls."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from opconform.common.result import UNSUPPORTED, WATCH_LABEL, Result
from opconform.report.outcomes import severity
from opconform.report.text import counted


@dataclass(frozen=True)
class WholeModel:
    name: str
    backend: str
    results: Sequence[Result]

    @property
    def is_watched(self) -> bool:
        return self.backend == WATCH_LABEL

    @property
    def title(self) -> str:
        return f"{self.name}, watched" if self.is_watched else f"{self.name} on {self.backend}"

    @cached_property
    def worst(self) -> Result:
        return min(self.results, key=severity)

    @cached_property
    def steps(self) -> list[Result]:
        """Its nodes or calls in the order in which they ran, and then the nodes that no input reaches."""
        steps = filter(_is_step, self.results)
        return sorted(steps, key=lambda each: (not each.position, call_of(each), each.position))

    @property
    def outputs(self) -> list[Result]:
        """One for each call of an ONNX model."""
        return sorted((each for each in self.results if not _is_step(each)), key=call_of)

    @cached_property
    def unjudged(self) -> list[Result]:
        """A node counts once, and only if no call of the model judged it."""
        if self.is_watched:
            return [each for each in self.steps if each.status == UNSUPPORTED]
        judged = {each.case for each in self.steps if each.status != UNSUPPORTED}
        return list({each.case: each for each in self.steps if each.case not in judged}.values())

    @property
    def extent(self) -> str:
        """How much of it was judged."""
        if not self.is_watched:
            nodes = len({each.case for each in self.steps})
            judged = f"{nodes - len(self.unjudged):,} of {counted(nodes, 'node')} judged"
            lacks_outputs = any(each.status == UNSUPPORTED for each in self.outputs)
            return f"{judged}, but not its outputs" if lacks_outputs else judged
        judged = f"{counted(len(self.steps) - len(self.unjudged), 'call')} judged"
        return f"{judged}, and {counted(len(self.unjudged), 'kind')} of call not" if self.unjudged else judged


def whole_models(results: Sequence[Result]) -> list[WholeModel]:
    """The worst first."""
    if not (keys := {_key(each) for each in results if each.position}):
        return []
    members = defaultdict(list)
    for result in results:
        if (key := _key(result)) in keys:
            members[key].append(result)
    models = (WholeModel(name, backend, own) for (name, backend), own in members.items())
    return sorted(models, key=lambda model: severity(model.worst))


def call_of(result: Result) -> int:
    """Which of a model's calls it is of; 0 if there was only one."""
    call = result.params.get("call")
    return call if isinstance(call, int) else 0


def _key(result: Result) -> tuple[str, str]:
    name = f"{result.file}::{result.case}" if result.backend == WATCH_LABEL else result.file
    return name, result.backend


def _is_step(result: Result) -> bool:
    return bool(result.position) or result.case in result.nodes
