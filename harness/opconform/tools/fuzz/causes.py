"""Telling faults apart by what is left of a case once it is shrunk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from opconform import dtypes
from opconform.common.result import ACCEPTED, NUMERIC
from opconform.tools.shrink.failure import Failure, Manner
from opconform.tools.shrink.structure import BYSTANDER


@dataclass(frozen=True)
class Cause:
    operators: tuple[str, ...]
    direction: str
    manner: Manner
    needs: frozenset[str]  # attributes, an empty tensor, a layout…

    def explains(self, other: "Cause") -> bool:
        """Whether `other` is the same failure, with no less than this needs."""
        same = (self.operators, self.direction) == (other.operators, other.direction)
        return same and self.manner.resembles(other.manner) and self.needs <= other.needs


def essential(operators: Iterable[str]) -> tuple[str, ...]:
    """A graph's operators in lower case, whatever their order and number."""
    names = {name.lower() for name in operators}
    return tuple(sorted(names - {BYSTANDER.lower()} or names))


def cause_of(failure: Failure) -> Cause:
    operators = essential(node.op for node in failure.case.nodes)
    # An operator that checks too little is one finding, however many rules it lets pass.
    needs = () if failure.result.symptom == ACCEPTED else _needs(failure)
    return Cause(operators, failure.result.direction, failure.manner, frozenset(needs))


def _needs(failure: Failure) -> Iterator[str]:
    case = failure.case
    yield "graph" if len(case.nodes) > 1 else "operator"
    yield "valid" if case.raises is None else "invalid"
    yield "elements" if all(value.size for value in failure.evaluated.values.values()) else "empty"
    if failure.result.symptom in NUMERIC:
        yield "floats" if dtypes.is_float(case.dtype) else "integers"
    if case.layouts:
        yield "layout"
    for node in case.nodes:
        yield from (
            f"{name}={value}" if isinstance(value, str) else name for name, value in node.attrs.items()
        )
