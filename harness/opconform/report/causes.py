"""What failures of one cause are likely to share: a way of calling, a message, an operator or a dtype."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opconform.common.result import ERROR, FAILURES, IMPRECISE, LOWERING, MEMORY, REJECTED, WRONG, Result

MESSAGE, OPERATOR, DTYPE, VARIANT = "message", "operator", "dtype", "variant"
_TOLD_BY_MESSAGE = (REJECTED, ERROR, MEMORY, LOWERING)
# What differs between two messages of one complaint: quotations, shapes, numbers, dtypes.
_PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|\([^()]*\)|\[[^][]*]|\{[^{}]*}|\w*\d\w*")
# These name some operators' inputs and are plain words in others' messages, so they are left out of all.
_BOTH_WAYS = {"a", "input", "inputs", "data", "shape", "axis", "axes", "indices", "scale", "weight", "values"}
# A dtype is to blame if this many operators fail in it alone, and this share of those that ran in it.
_OPERATORS_OF_A_DTYPE, _SHARE_OF_A_DTYPE = 5, 0.3
# An operator that never fails alone is to blame if this share of the graphs that hold it fail.
_SHARE_OF_GRAPHS = 0.5


class Blame(NamedTuple):
    symptom: str  # `imprecise` counts as `wrong`, since other values turn one into the other
    kind: str  # of what the failures share
    subject: str


def gist(message: str) -> str:
    return " ".join(re.findall("[A-Za-z]+", _PARTICULARS.sub(" ", message.partition("\n")[0])))


def operators_of(result: Result) -> frozenset[str]:
    """Those that the backend ran."""
    return frozenset(result.parts or result.op.split("+"))


def causes(failures: Sequence[Result], ran: Sequence[Result]) -> dict[Blame, list[Result]]:
    """`ran` are all the checks that one backend ran, these among them."""
    found, by_symptom = defaultdict(list), defaultdict(list)
    for result in failures:
        symptom = WRONG if result.symptom == IMPRECISE else result.symptom or result.status
        if result.variant:
            found[Blame(symptom, VARIANT, result.variant)].append(result)
        elif symptom in _TOLD_BY_MESSAGE:
            found[Blame(symptom, MESSAGE, _without_names(result))].append(result)
        else:
            by_symptom[symptom].append(result)
    for symptom, alike in by_symptom.items():
        for kind, subject, result in _blamed(alike, ran):
            found[Blame(symptom, kind, subject)].append(result)
    return found


def _without_names(result: Result) -> str:
    names = {name.lower() for name in (*result.op.split("+"), *result.parts, *result.shapes)}
    return " ".join(word for word in gist(result.reason).split() if word.lower() not in names | _BOTH_WAYS)


def _blamed(failures: Sequence[Result], ran: Sequence[Result]) -> Iterator[tuple[str, str, Result]]:
    culprits = dict(zip(map(id, failures), _culprits(failures, ran)))
    dtypes = defaultdict(set)
    for result in failures:
        dtypes[culprits[id(result)]].add(result.dtype)
    confined = Counter(next(iter(own)) for own in dtypes.values() if len(own) == 1)
    tried = Counter(
        dtype for dtype, _ in {(each.dtype, each.op) for each in ran if len(operators_of(each)) == 1}
    )
    # An operator that ran in no other dtype says nothing against this one.
    elsewhere = {dtype: {each.op for each in ran if each.dtype != dtype} for dtype in confined}
    for result in failures:
        culprit, dtype = culprits[id(result)], result.dtype
        is_widespread = confined[dtype] >= max(_OPERATORS_OF_A_DTYPE, _SHARE_OF_A_DTYPE * tried[dtype])
        if is_widespread and len(dtypes[culprit]) == 1 and 2 * len(elsewhere[dtype]) > tried[dtype]:
            yield DTYPE, dtype, result
        else:
            yield OPERATOR, culprit, result


def _culprits(failures: Sequence[Result], ran: Iterable[Result]) -> Iterator[str]:
    """For a graph, the operator in it that fails most surely, if any does."""
    held = Counter(op for result in ran for op in operators_of(result))
    failing = Counter(op for result in failures for op in operators_of(result))
    alone = {
        (*operators_of(each), each.dtype, each.tier) for each in failures if len(operators_of(each)) == 1
    }
    graphs = Counter(op for _, op in {(result.op, op) for result in failures for op in operators_of(result)})
    for result in failures:

        def evidence(op: str, result: Result = result) -> tuple[bool, float, int, str]:
            return (op, result.dtype, result.tier) in alone, failing[op] / held[op], failing[op], op

        fails_alone, share, _, op = max(map(evidence, operators_of(result)))
        yield op if fails_alone or (share >= _SHARE_OF_GRAPHS and graphs[op] > 1) else result.op


def is_failure(result: Result) -> bool:
    return result.status in FAILURES


def is_alike(result: Result, blame: Blame) -> bool:
    """Whether a further failure, of any operator, shows in the way that this one does."""
    (own,) = causes([result], [result])
    if blame.kind == DTYPE and result.dtype != blame.subject:
        return False
    return own.symptom == blame.symptom and (own == blame or {own.kind, blame.kind} <= {OPERATOR, DTYPE})
