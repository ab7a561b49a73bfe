"""The valid cases that mutation starts from, and what they show of each operator."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from opconform import ops
from opconform.casefile.case import Case
from opconform.tools.shrink import edits
from opconform.tools.shrink.document import loaded
from opconform.tools.shrink.oracle import elements, evaluate_case

MOST_INPUT = 20_000  # elements in all of a case's inputs
MOST_TENSOR = 200_000  # elements in any tensor that is computed from them
_GUESSED_SHAPES: tuple[list[int], ...] = ([4, 4], [4], [2, 4, 4], [2, 4, 4, 4], [])
_GUESSED_ATTRIBUTES = (1, 0, [1], [1, 1])

# The rows and dtypes of one case as written. Picking a family first keeps a large matrix from crowding
# out the other cases.
Family = list[Case]


class Seeds:
    def __init__(self, cases: Iterable[Case], operators: Iterable[str]) -> None:
        """Those of `operators` that no case uses alone get seeds from their signatures."""
        self.single: dict[str, list[Family]] = defaultdict(list)
        self.graphs: list[Family] = []
        self.in_graphs = Counter[str]()  # how much the writers of patterns care for each operator
        self.attributes: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)  # values by their repr
        families: dict[object, Family] = defaultdict(list)
        for case in cases:
            if case.raises is None and elements(case) <= MOST_INPUT:
                families[case.file, case.name, case.op].append(case)
        for family in families.values():
            self._add(family)
        for name in operators:
            if name not in self.single:
                for seed in _from_signature(name):
                    self._add([seed])

    def _add(self, family: Family) -> None:
        first = family[0]
        if len(first.nodes) == 1:
            self.single[first.op].append(family)
        else:
            self.graphs.append(family)
            self.in_graphs.update(node.op for node in first.nodes)
        for node in (node for case in family for node in case.nodes):
            for name, value in node.attrs.items():
                self.attributes[node.op, name][repr(value)] = value


def bare(case: Case) -> Case:
    """Just its graph and inputs: what else it demands was written for those inputs alone."""
    case = replace(
        case.values_only(), backward=None, tolerances=(), expect={}, may_modify=(), options={}, note=""
    )
    for name, spec in case.inputs.items():
        if spec.values.kind == "file":
            case = edits.with_input(case, name, values=edits.ordinary_values(case, name))
    return replace(edits.pruned(case), backward=edits.ALL_GRADIENTS)


def _from_signature(name: str) -> Iterator[Case]:
    """Guesses that the operator accepts: one shape for its first input, and one for all the others."""
    operator = ops.lookup(name)
    signature = operator.signature(operator.default_opset)
    needed = [port for port in signature.inputs if not port.optional]
    required = [attribute.name for attribute in signature.attributes.values() if attribute.required]
    found = set()
    for first, rest, value in product(_GUESSED_SHAPES, _GUESSED_SHAPES, _GUESSED_ATTRIBUTES):
        for count in dict.fromkeys((len(needed), len(signature.inputs))):
            inputs = [first, *[rest] * (count - 1)][:count]
            written = {"op": name, "attrs": dict.fromkeys(required, value), "inputs": inputs}
            if repr(written) in found:
                continue
            found.add(repr(written))
            seen = (guess := loaded(written)) and evaluate_case(guess, limit=MOST_TENSOR)
            if seen and seen.case.outputs[0] in seen.values:
                yield seen.case
