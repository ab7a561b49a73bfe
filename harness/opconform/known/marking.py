"""What known failures do to one backend's results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from opconform.check.target import Target
from opconform.common.graph import BACKWARD
from opconform.common.result import FAILURES, PASS, Result
from opconform.common.variants import NEW_BUFFERS
from opconform.known.entries import Entry, Selector, Signs

WITNESS_SEED = 0  # for what a witness leaves to be drawn, so that the run's own seed has no say
_PASSES = "its witness passes"
_SAME_ELEMENT = 0.02  # `gives` is written with a few digits


class Testimony(NamedTuple):
    """What became of an entry's witness."""

    passed: bool = False
    objection: str = ""  # why the entry no longer explains any failure
    is_of_a_later_call: bool = False  # it fails only on other values than its own


class KnownFailures:
    """The entries that bear on one backend. Each holds until its witness says otherwise."""

    def __init__(self, entries: Iterable[Entry], target: Target) -> None:
        self._version = target.version
        self._heard: dict[Entry, Testimony] = {}
        self.selectors = [(entry, selector) for entry in entries for selector in entry.selectors_for(target)]
        self._by_op: dict[str | None, list[tuple[Entry, Selector]]] = defaultdict(list)
        for entry, selector in self.selectors:
            for op in selector.op or entry.shared.op or (None,):
                self._by_op[op].append((entry, selector))

    def unheard(self, check: Result) -> list[Entry]:
        """The entries whose witnesses must run before that check's result can be marked."""
        return [
            entry
            for entry in dict(self._naming(check))
            if entry.witness and entry not in self._heard and entry.lists(self._version)
            if not entry.depends_on_processor or entry.gives  # else no outcome would count
        ]

    def hear(self, entry: Entry, results: Sequence[Result]) -> None:
        """`results` are the witness's, one for each of `witness_directions`."""
        self._heard[entry] = testimony(entry, results)

    def mark(self, result: Result) -> Result:
        marked = [self._marked(result, entry, selector) for entry, selector in self._naming(result)]
        return max(
            marked,
            key=lambda each: (each.known, each.fixed, not each.unlisted_version, not each.known_loosely),
            default=result,
        )

    def _naming(self, result: Result) -> Iterator[tuple[Entry, Selector]]:
        for entry, selector in self._by_op.get(result.op.lower(), []) + self._by_op.get(None, []):
            if selector.names(result) and entry.shared.names(result):
                yield entry, selector

    def _marked(self, result: Result, entry: Entry, selector: Selector) -> Result:
        listed, heard = entry.lists(self._version), self._heard.get(entry, Testimony())
        result = replace(
            result, known_reason=entry.reason, known_kind=entry.kind, unlisted_version=not listed
        )
        if result.status == PASS:
            # With neither a witness nor a symptom, each check that an entry names is one of its witnesses.
            gone = heard.passed if entry.witness else not selector.signs.symptoms
            return replace(result, fixed=gone and listed and not entry.depends_on_processor)
        if result.status not in FAILURES:
            return result
        is_another = heard.is_of_a_later_call and result.variant != NEW_BUFFERS
        if unlike := next(selector.signs.differences(result), _PASSES if is_another else heard.objection):
            return replace(result, reason=f"{result.reason}\nnot the known failure of this check: {unlike}")
        known = result.status in entry.statuses
        return replace(result, known=known, known_loosely=known and not selector.signs.symptoms)


def witness_directions(entry: Entry) -> tuple[str, ...]:
    assert entry.witness
    directions = entry.witness().directions
    return (BACKWARD,) if entry.shared.direction == (BACKWARD,) and BACKWARD in directions else directions


def testimony(entry: Entry, results: Sequence[Result]) -> Testimony:
    """A witness that the backend cannot run says nothing."""
    failures = [result for result in results if result.status in FAILURES]
    if not failures:
        passed = any(result.status == PASS for result in results)
        return Testimony(passed, _PASSES if passed and not entry.depends_on_processor else "")
    if any(result.status in entry.statuses and _shows(entry, result) for result in failures):
        return Testimony(is_of_a_later_call=all(result.variant == NEW_BUFFERS for result in failures))
    said = "; ".join(failures[0].reason.splitlines()[:2])
    return Testimony(objection=f"its witness now fails in another way ({said})")


def _shows(entry: Entry, result: Result) -> bool:
    if not entry.gives:
        return not any(Signs(entry.symptoms).differences(result))
    given = np.array(wrong_elements(result))[:, None]
    return given.size > 0 and bool(
        np.isclose(given, entry.gives, _SAME_ELEMENT, 0, equal_nan=True).any(1).all()
    )


def wrong_elements(result: Result) -> list[float]:
    """The worst few of each tensor, each once, as the backend gave them."""
    texts = (element["got"] for tensor in result.tensors for element in tensor["worst"])
    return [float({"True": 1, "False": 0}.get(text, text)) for text in dict.fromkeys(texts)]
