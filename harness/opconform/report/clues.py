"""Where a result lies in its model, and what would explain it."""

from opconform.common.result import ASSERT_LABEL, FAILURES, WATCH_LABEL, Result

_IN_A_DIAGNOSIS = "precision=Precision("


def location(result: Result) -> tuple[str, str] | None:
    """What its `nodes` stand for, and their names. None for a node that names only itself."""
    if not result.nodes:
        return None
    names = ", ".join(result.nodes)
    if result.backend == WATCH_LABEL:
        return "Module", names
    if result.backend == ASSERT_LABEL:
        return "First wrong layer", names
    if result.status in FAILURES and result.nodes != (result.case,):
        return "Smallest wrong part", names
    return None


def diagnosis(result: Result) -> str:
    """The line of its message that names a declaration under which it would pass."""
    if _IN_A_DIAGNOSIS not in result.reason:
        return ""
    return next(line.strip() for line in reversed(result.reason.splitlines()) if _IN_A_DIAGNOSIS in line)


def clues(result: Result) -> list[str]:
    """For a line that has room for little else."""
    found = []
    if where := location(result):
        found.append(f"{where[0].lower()}: {where[1]}")
    if line := diagnosis(result):
        found.append(line.partition(";")[0])
    return found
