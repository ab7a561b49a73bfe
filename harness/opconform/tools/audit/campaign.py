"""Which faults each operator can have, and whether any of its cases catches each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from opconform.casefile.case import Case
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.common.graph import BACKWARD, FORWARD
from opconform.ops import Operator, lookup
from opconform.tools.audit import logic_faults as logic
from opconform.tools.audit.logic_faults import Fault
from opconform.tools.audit.subject import Subject

# A right kernel can ignore these, so ignoring them is no fault.
_MAY_BE_IGNORED = {
    "chunk_size": "is a hint",
    "stash_type": "chooses a working precision",
    "softmax_precision": "chooses a working precision",
    "accuracy_level": "chooses a working precision",
    "precision": "chooses a working precision",
    "seed": "ONNX fixes no generator",
    "sorted": "a sorted result is right either way",
    "hidden_size": "the weights' shapes tell it",
    "kernel_shape": "the weights' shapes tell it, where it is optional",
    "num_outputs": "the node's outputs tell it",
    **dict.fromkeys(
        ("value_float", "value_floats", "value_int", "value_ints"), "gives a Constant of one dtype only"
    ),
    **dict.fromkeys(("sparse_value", "value_string", "value_strings"), "tensors are dense and numeric"),
}
_OF_FLOAT8 = ("saturate", "round_mode")  # which count only where a case sets them
# Other shapes or indices can show these even where other values cannot, so they always count.
_ALWAYS_COUNT = (logic.NARROW_ACCUMULATOR,)
_INDEXED_BY_THE_USER = ("Gather", "GatherElements", "GatherND")
_PROBED_CASES = 4


class Group(NamedTuple):
    op: str
    dtype: str
    direction: str


@dataclass(frozen=True)
class Fate:
    group: Group
    fault: Fault
    caught_by: str = ""  # a case's id
    why_not: str = ""


def groups(checks: Iterable[tuple[Case, str]]) -> dict[Group, list[Case]]:
    """The valid cases that use each operator; small single-node ones first, as they are tried in turn."""
    found: dict[Group, list[Case]] = defaultdict(list)
    for case, direction in checks:
        for op in dict.fromkeys(node.op for node in case.nodes if case.raises is None):
            applies = direction == FORWARD or lookup(op).differentiable
            if applies and (len(case.nodes) == 1 or case.dtype in lookup(op).dtypes):
                found[Group(op, case.dtype, direction)].append(case)

    def cost(case: Case) -> tuple[int, int]:
        return len(case.nodes), sum(prod(spec.shape) for spec in case.inputs.values())

    return {group: sorted(found[group], key=cost) for group in sorted(found)}


def audit(group: Group, cases: Sequence[Case], seed: int = 0) -> Iterator[Fate]:
    """Every fault of the group, but for those that no input could show."""
    with np.errstate(all="ignore"):
        subjects = [Subject(Answers(Drawn(case, seed)), group.op, group.direction) for case in cases]
        seen = {fault for subject in subjects for fault in (*subject.places, *subject.result_faults())}
        certain = set(_certain_faults(lookup(group.op), group, subjects))
        outcomes = [_outcome(group, fault, subjects, fault in certain) for fault in sorted(seen | certain)]
    return filter(None, outcomes)


def _certain_faults(operator: Operator, group: Group, subjects: Sequence[Subject]) -> Iterator[Fault]:
    """Those that the operator's definition allows for, whether or not the cases reach them."""
    opsets = {node.opset for s in subjects for node in s.program.nodes if node.op == group.op}
    for opset in opsets:
        meaning = lookup(group.op, opset)
        for name, attribute in meaning.signature(opset).attributes.items():
            has_one_value = tuple(meaning.choices.get(name, ())) == (attribute.default,)
            is_idle = name in _OF_FLOAT8 and not any(
                name in n.attrs for s in subjects for n in s.program.nodes
            )
            if not (attribute.required or has_one_value or is_idle or name in _MAY_BE_IGNORED):
                yield Fault(logic.ATTRIBUTE_IGNORED, name)
    if group.direction == BACKWARD and any(s.ports for s in subjects):
        wanted = any(np.any(s.right[name]) for s in subjects for name in s.ports)
        if (
            wanted
            and (operator.broadcasts or group.op in ("MatMul", "Expand"))
            and _has_two_operands(operator)
        ):
            yield Fault(logic.NOT_SUMMED)
        if group.op in _INDEXED_BY_THE_USER:
            yield Fault(logic.NOT_ACCUMULATED)


def _has_two_operands(operator: Operator) -> bool:
    ports = operator.signature().inputs
    return len(ports) > 1 or ports[0].variadic


def _outcome(group: Group, fault: Fault, subjects: Sequence[Subject], certain: bool) -> Fate | None:
    """None for a fault that no input could show."""
    reached = [subject for subject in subjects if _reaches(subject, fault)]
    changes_something = False
    for subject in reached:
        changed = subject.faulty(fault)
        if subject.catches(changed):
            return Fate(group, fault, caught_by=subject.answers.case.id)
        changes_something = changes_something or bool(changed)
    if changes_something:
        return Fate(group, fault, why_not="it changes results, but within their bounds")
    if not reached:
        return Fate(group, fault, why_not="no case reaches it")
    if fault.kind == logic.ATTRIBUTE_IGNORED and _only_the_forward_shows(fault, reached):
        return None
    if not certain and fault.kind not in _ALWAYS_COUNT and not _other_values_show(fault, reached):
        return None
    return Fate(group, fault, why_not="it changes nothing on these inputs")


def _reaches(subject: Subject, fault: Fault) -> bool:
    if fault.kind == logic.ATTRIBUTE_IGNORED:
        return any(node.op == subject.op and fault.site in node.attrs for node in subject.program.nodes)
    return fault in subject.places or fault in subject.result_faults()


def _other_values_show(fault: Fault, subjects: Sequence[Subject]) -> bool:
    spread = subjects[:: -max(len(subjects) // _PROBED_CASES, 1)][:_PROBED_CASES]
    return any(probe.faulty(fault) != {} for subject in spread for probe in subject.with_other_values())


def _only_the_forward_shows(fault: Fault, subjects: Sequence[Subject]) -> bool:
    """Whether the attribute changes outputs and yet never a gradient, as a bias does."""
    backward = [subject for subject in subjects if subject.direction == BACKWARD]
    shows = [s for s in backward if Subject(s.answers, s.op, FORWARD).faulty(fault)]
    return bool(shows) and not _other_values_show(fault, shows)
