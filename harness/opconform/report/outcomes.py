"""The outcome of a check: the one word, symbol and colour under which every report counts it."""

from opconform.common.result import BLIND, CRASH, ERROR, FAIL, FAILURES, PASS, TIMEOUT, UNSUPPORTED, Result

WEAK, KNOWN, FIXED = "weak", "known", "fixed"
OUTCOMES = {
    PASS: "every tensor is within its bound, or invalid input was rejected",
    WEAK: "passed, but a plainly wrong answer would have too",
    BLIND: "no verdict, since zeros or any answer would have passed, or something was not compared",
    FAIL: "a wrong result, valid input rejected, or invalid input accepted",
    CRASH: "the worker died",
    TIMEOUT: "the worker hung",
    ERROR: "a fault of the harness or the case, not of the backend",
    FIXED: "listed as a known failure, but no longer fails",
    KNOWN: "a failure that a known-failures entry, or its test, expects",
    UNSUPPORTED: "the backend cannot run it, or it could not be judged; never counted as a pass",
}
CORRECT = (PASS, WEAK, FIXED)
WORST_FIRST = (*FAILURES, BLIND, FIXED, KNOWN, WEAK, PASS, UNSUPPORTED)


def outcome(result: Result) -> str:
    """A blind pass that something accounts for is merely weak."""
    if result.fixed:
        return FIXED
    if result.status == PASS:
        return BLIND if result.inconclusive else WEAK if result.weak else PASS
    return KNOWN if result.known and result.status in FAILURES else result.status


def severity(result: Result) -> int:
    """The worst has the least."""
    return WORST_FIRST.index(outcome(result))


def is_scored(result: Result) -> bool:
    """Rejecting invalid input earns nothing, since a kernel that rejects everything does it too."""
    return result.status in FAILURES or (result.status == PASS and not result.invalid)
