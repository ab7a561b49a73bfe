"""The outcome of one check, as it is stored in results.json."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

PASS, FAIL, UNSUPPORTED, CRASH, TIMEOUT, ERROR = "pass", "fail", "unsupported", "crash", "timeout", "error"
STATUSES = (PASS, FAIL, UNSUPPORTED, CRASH, TIMEOUT, ERROR)
FAILURES = (FAIL, CRASH, TIMEOUT, ERROR)
RETURNED_NONE = "the kernel returned None"  # how the reason of such an `unsupported` begins
NATIVE, DECOMPOSED, GRADIENT_GRAPH = "native", "decomposed", "gradient-graph"

REJECTED, ACCEPTED, SHAPE, DTYPE = "rejected", "accepted", "shape", "dtype"
MEMORY, LOWERING = "memory", "lowering"
NON_FINITE, WRONG, IMPRECISE = NUMERIC = ("non-finite", "wrong", "imprecise")
SYMPTOMS = (CRASH, TIMEOUT, REJECTED, ACCEPTED, SHAPE, DTYPE, MEMORY, *NUMERIC, LOWERING)  # the gravest first

CORE, EDGE, INVALID = TIERS = ("core", "edge", "invalid")

ASSERT_LABEL, WATCH_LABEL = "assert_conforms", "watch"  # in place of a backend, in their results

BLIND = "blind"  # in place of a status, for a pass that is `inconclusive`
BLIND_ADVICE = (
    "use inputs on which a wrong result would show; or accept the pass, by `weak:` in its case "
    "or by --allow-weak (--opconform-allow-weak under pytest)"
)


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    file: str
    case: str
    params: Mapping[str, Any]
    op: str
    dtype: str
    backend: str
    direction: str
    status: str
    via: str = NATIVE
    reason: str = ""  # for a failure, the lines of its message between the heading and the rerun command
    known: bool = False  # a failure that a known-failures entry expects
    weak: bool = False

    family: str = ""  # the operator's; "graphs" for several
    note: str = ""  # the case's
    weak_reason: str = ""  # which wrong answer would have passed
    weak_explained: str = ""  # the case's `weak`
    used: float | None = None  # the largest error / bound of any element; None if nothing was compared
    open_elements: int = 0  # left open by the specification, and so not judged
    remarks: tuple[str, ...] = ()  # the backend's, such as "computed in float32"

    known_reason: str = ""  # of the entry that names this check, whatever the outcome
    fixed: bool = False  # that entry is strict and the failure is gone, which fails the run
    unlisted_version: bool = False  # that entry does not list this framework version, so nothing fails

    # For failures only.
    rerun: str = ""
    source: str = ""  # the case's YAML
    # One per tensor with wrong elements, as plain JSON (numbers that may be NaN or infinite are text):
    # {"name", "shape", "dtype", "wrong": count, "size": count,
    #  "worst": [{"index": [..], "got": text, "expected": text, "bound": text}],
    #  "map": rows of cells, at most 32 x 32, each the share 0..1 of wrong elements in that part of the
    #         tensor, seen as (all leading axes) x (last axis),
    #  "histogram": counts of error / bound in the bins that end at HISTOGRAM_EDGES}
    tensors: tuple[Mapping[str, Any], ...] = field(default=())
    symptom: str = ""  # the gravest; none for an `error`, which is not the backend's
    other_symptoms: tuple[str, ...] = ()
    relative_error: float | None = None  # the largest, among finite elements that are at fault
    ruined_share: float | None = None  # the largest share of a tensor that is `wrong` or `non-finite`
    known_loosely: bool = False  # its entry states no symptom, and so would accept any failure

    resolution: float | None = None  # of a pass: the least scale error that fails, in its least sharp tensor
    invalid: bool = False  # its input is, so that it says nothing of what the backend computes
    after: tuple[str, ...] = ()  # the checks that must run before it, in one worker, for it to fail

    seconds: float = field(default=0.0, compare=False, repr=False)  # that the backend took
    judged_share: float | None = None  # of its elements, where only a sample of rows was judged

    tier: str = ""
    group: str = ""  # of a failure: a key that those which seem to have one cause share
    known_kind: str = ""  # of the entry that names it
    shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)  # of its inputs
    # Those that its case sets, and `layout` if an input has one.
    attrs: Mapping[str, Any] = field(default_factory=dict)
    parts: tuple[str, ...] = ()  # the operators that the backend was given, if not its case's own
    variant: str = ""  # the way of calling in which it fails, if it passes when called as usual
    blind: bool = False  # a weak pass in which zeros or any answer would do, or something was not compared
    nodes: tuple[str, ...] = ()  # of a model: the node that was judged, or the smallest part that is wrong
    local_resolution: float | None = (
        None  # as `resolution`, in the least sharp part of 1,024 elements or more
    )
    blind_excused: str = ""  # why a blind pass fails no run, though its case does not explain it
    position: int = 0  # of a model's node or a watched call, from 1, in the order in which they ran

    @property
    def inconclusive(self) -> bool:
        """Whether it is a blind pass that nothing accounts for."""
        return self.blind and not (self.weak_explained or self.blind_excused or self.fixed)

    @property
    def unexpected(self) -> bool:
        """Whether this result fails a run."""
        return self.fixed or self.inconclusive or (self.status in FAILURES and not self.known)

    def excused(self, why: str) -> "Result":
        """If it is inconclusive, it no longer fails a run. It stays weak, so `--strict` still fails it."""
        return replace(self, blind_excused=why) if self.inconclusive else self

    @property
    def ran(self) -> bool:
        """Whether it put the backend's computing to the test."""
        return self.status != UNSUPPORTED and not self.invalid

    @property
    def message(self) -> str:
        """The one text for the terminal, pytest and the reports."""
        if self.fixed:
            heading, lines = "FIXED", [f"it passes, so remove its known failure: {self.known_reason}"]
        elif self.inconclusive:
            heading, lines = BLIND.upper(), [self.weak_reason, BLIND_ADVICE]
        else:
            heading, lines = self.status.upper(), self.reason.splitlines()
        if self.rerun:
            lines.append(f"rerun: {self.rerun}")
        return "\n  ".join([f"{heading} {self.id}", *lines])


HISTOGRAM_EDGES = (0.0, 0.01, 0.1, 0.5, 1.0, 2.0, 10.0, 100.0, 1e4, float("inf"))
