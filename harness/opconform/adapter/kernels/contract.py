"""What a kernel says of itself on its decorator."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from opconform import dtypes
from opconform.common.suggest import did_you_mean, spelled
from opconform.ops import Operator

UPSTREAM = "upstream"


@dataclass(frozen=True)
class Contract:
    """Inputs and outputs are known by their positions."""

    may_modify: frozenset[int] = frozenset()
    may_modify_upstream: bool = False
    no_gradient: frozenset[int] = frozenset()
    output_dtypes: Mapping[int, str] = field(default_factory=dict)
    requires: frozenset[str] = frozenset()
    promises: frozenset[str] = frozenset()

    def output_dtype(self, index: int, usual: str) -> str:
        """The declared one where that is the wider, as float32 is for 16 bits and not for float64."""
        declared = self.output_dtypes.get(index, usual)
        return declared if dtypes.is_float(usual) and dtypes.promoted(declared, usual) == declared else usual


def contract_of(
    operator: Operator,
    own_names: list[str],
    may_modify: Iterable[str | int] = (),
    no_gradient: Iterable[str | int] = (),
    output_dtypes: Mapping[str | int, Any] | None = None,
) -> Contract:
    """An input goes by the operator's name for it, by the kernel's own, or by its position."""
    signature = operator.signature()
    inputs = {name: index for index, name in enumerate(own_names)}
    inputs |= {port.name: index for index, port in enumerate(signature.inputs)}
    outputs = {port.name: index for index, port in enumerate(signature.outputs)}

    def position(keyword: str, given: str | int, known: Mapping[str, int]) -> int:
        if isinstance(given, int) and (given in known.values() or signature.inputs[-1].variadic):
            return given
        if name := spelled(str(given), known):
            return known[name]
        raise ValueError(f"{keyword}: {operator.name} has no {given}{did_you_mean(str(given), known)}")

    modified, cut = (
        [each] if isinstance(each, str | int) else list(each) for each in (may_modify, no_gradient)
    )
    wider = {
        position("output_dtypes", y, outputs): dtypes.named(to) for y, to in (output_dtypes or {}).items()
    }
    if not all(map(dtypes.is_float, wider.values())):
        raise ValueError("output_dtypes is for floats that are wider than the operator's")
    return Contract(
        frozenset(position("may_modify", x, inputs) for x in modified if x != UPSTREAM),
        UPSTREAM in modified,
        frozenset(position("no_gradient", x, inputs) for x in cut),
        wider,
    )
