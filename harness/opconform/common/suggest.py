"""Finding the name that someone meant."""

import difflib
from collections.abc import Collection, Iterable

LONGEST_LIST = 12


def spelled(name: str, known: Collection[str]) -> str | None:
    """The one of `known` that is `name` in any letter case. The exact spelling wins."""
    if name in known:
        return name
    folded = name.strip().lower()
    matches = [other for other in known if other.lower() == folded]
    return matches[0] if len(matches) == 1 else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `name`: the nearest known one, else all if they are few."""
    by_folded = {other.lower(): other for other in known}
    if nearest := difflib.get_close_matches(name.lower()[:100], by_folded, n=1, cutoff=0.65):
        return f"; did you mean {by_folded[nearest[0]]}?"
    if 0 < len(by_folded) <= LONGEST_LIST:
        return f"; expected {'one of ' if len(by_folded) > 1 else ''}{', '.join(by_folded.values())}"
    return ""
