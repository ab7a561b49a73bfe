"""The page's data, which assets/data.js reads back.

The index is what filtering and counting need. It holds a column for each part of a check, and each
distinct value once. The details are all the rest, compressed, and unpacked when a check is first opened.
"""

import base64
import functools
import math
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from opconform.common.percent import percent
from opconform.common.result import HISTOGRAM_EDGES, Result
from opconform.common.run import Run
from opconform.common.variants import words_of
from opconform.report.baseline import MISSING
from opconform.report.clues import clues, diagnosis, location
from opconform.report.groups import FailureGroup
from opconform.report.outcomes import OUTCOMES, is_scored, outcome
from opconform.report.overview import Overview
from opconform.report.page.changes import UNCHANGED, sections_of
from opconform.report.results_file import strict_json
from opconform.report.text import printable

MOST_TENSORS = 4000  # with a map and a histogram; each takes up to about 900 bytes
_HEADLINE_LENGTH = 140
_SHADES = 4
_FAR_OUTSIDE = 1e30  # stands for an error that is infinite or NaN
_NO_RESOLUTION = 100  # a scale error beyond which the figure is not worth giving

_about_case = attrgetter("op", "family", "file", "note")
_setting = attrgetter("dtype", "backend", "direction")
_annotations = attrgetter(
    "known_reason",
    "unlisted_version",
    "weak_reason",
    "weak_explained",
    "open_elements",
    "remarks",
    "blind",
    "blind_excused",
    "judged_share",
    "after",
)


def index_text(seen: Overview) -> str:
    """JSON that is safe inside a script element. A baseline's missing checks follow the run's own."""
    sections = sections_of(seen.comparison) if seen.comparison else {}
    changes = {change.check.id: (title, str(change)) for title, found in sections.items() for change in found}
    lost = seen.comparison.lost_coverage if seen.comparison else ()
    checks = [*seen.run.results, *(_missing(change.check) for change in lost if change.now == MISSING)]
    ids = [check.id for check in checks]
    settings = list(map(_setting, checks))
    suffixes = {setting: " ".join(["", *setting]) for setting in set(settings)}
    # An id is stored as its case, matrix values and suffix, which repeat far more than the whole.
    names = [check.id.removesuffix(suffixes[setting]) for check, setting in zip(checks, settings)]
    cases = [name.partition("[")[0] for name in names]
    places = {id(each): place for place, group in enumerate(seen.groups) for each in group.members}
    models = {id(each): model.name for model in seen.models for each in model.results}
    index = {
        "outcomes": OUTCOMES | ({MISSING: "ran in the baseline, and is not in this run"} if lost else {}),
        "count": len(checks),
        "changes": [*sections, UNCHANGED] if sections else [],
        "firstView": "checks" if seen.has_only_candidates else "operators",
        "backends": [score.label for score in seen.scores],
        "declared": [score.about.get("precision") or {} for score in seen.scores],
        "reruns": [score.about.get("rerun", "") for score in seen.scores],
        "groups": [_group(group) for group in seen.groups],
        "group": _column(map(places.get, map(id, checks))),
        "tier": _column(check.tier for check in checks),
        "edges": HISTOGRAM_EDGES[:-1],  # the last bin has no end
        "case": _column(zip(cases, map(_about_case, checks))),
        "params": _column(map(str.removeprefix, names, cases)),
        "suffix": _column(map(str.removeprefix, ids, names)),
        "setting": _column(settings),
        "verdict": _column((outcome(check), check.status, check.via, is_scored(check)) for check in checks),
        "model": _column(map(models.get, map(id, checks))),
        "location": _column(map(location, checks)),
        "diagnosis": _column(map(diagnosis, checks)),
        "variant": _column(check.variant and words_of(check.variant) for check in checks),
        "headline": _column(check.reason and _headline(check.reason) for check in checks),
        "annotations": _column(map(_annotations, checks)),
        "change": _column(map(changes.get, ids)),
        "resolution": _numbers((check.resolution for check in checks), _resolution),
        "localResolution": _numbers((check.local_resolution for check in checks), _resolution),
        "used": _numbers((check.used for check in checks), _rounded),
    }
    return strict_json(index, compact=True).replace("<", "\\u003c")


def _group(group: FailureGroup) -> dict[str, Any]:
    texts = {
        "title": printable(group.title),
        "description": printable(group.description),
        "clues": [printable(clue) for clue in clues(group.smallest)],
    }
    return {
        "key": group.key,
        "backend": group.backend,
        "smallest": group.smallest.id,
        "size": len(group.members),
        **texts,
    }


def _column(values: Iterable[Hashable]) -> dict[str, list[Any]]:
    """The distinct values, and which one each check has; that is left out where there is only one."""
    places: dict[Hashable, int] = {}
    rows = [places.setdefault(value, len(places)) for value in values]
    return {"values": list(places), "rows": rows if len(places) > 1 else []}


def _numbers(figures: Iterable[float | None], shown: Callable[[float], Hashable]) -> dict[str, list[Any]]:
    once = functools.cache(shown)
    return _column(figure and once(figure) for figure in figures)


def _missing(old: Result) -> Result:
    """With what names it, and nothing of how it came out."""
    kept = ("id", "file", "case", "params", "op", "dtype", "backend", "direction", "family", "note", "tier")
    return Result(**{name: getattr(old, name) for name in kept}, status=MISSING)


def _resolution(share: float) -> tuple[str, float]:
    """Its text, which is empty if it resolves nothing, and a figure to rank it by."""
    if not share < _NO_RESOLUTION:
        return "", _NO_RESOLUTION
    return percent(share), float(f"{share:.2g}")


def _headline(reason: str) -> str:
    line = printable(reason.partition("\n")[0])
    return line if len(line) <= _HEADLINE_LENGTH else line[:_HEADLINE_LENGTH] + "…"


def _is_cut(reason: str) -> bool:
    return bool(reason) and _headline(reason) != reason


def _rounded(used: float) -> float:
    """A failure at 100.1% of its bound must not read as 100%, nor a slight error as none."""
    if not used < _FAR_OUTSIDE:
        return _FAR_OUTSIDE
    if used > 1:
        return max(float(f"{used:.3g}"), 1.01)
    return max(math.floor(1000 * used + 1e-9) / 1000, 0.001)


def details_text(run: Run) -> str:
    """Base64 of deflated JSON, by position in the index."""
    results = run.results
    pictured = _pictured(results)
    sources: dict[str, int] = {}
    checks = {
        place: {
            "reason": printable(result.reason),
            "rerun": result.rerun,
            "source": sources.setdefault(result.source, len(sources)),
            "tensors": [_tensor(tensor) for tensor in result.tensors] if place in pictured else [],
            "leftOut": bool(result.tensors) and place not in pictured,
        }
        for place, result in enumerate(results)
        if result.rerun or result.source or result.tensors or _is_cut(result.reason)
    }
    written = [
        sources.setdefault(run.sources.get(f"{each.file}/{each.case}", ""), len(sources)) for each in results
    ]
    inputs = _column(
        "\n".join(f"{name} {list(shape)}" for name, shape in each.shapes.items()) for each in results
    )
    text = strict_json(
        {"checks": checks, "sources": list(sources), "written": written, "inputs": inputs}, compact=True
    )
    return base64.b64encode(zlib.compress(text.encode(), level=4)).decode()


def _pictured(results: Sequence[Result]) -> set[int]:
    """The checks whose tensors fit: unexpected ones first, taking from each operator and backend in turn."""
    taken: Counter[tuple[bool, str, str]] = Counter()
    queue = []
    for place, result in enumerate(results):
        if result.tensors:
            group = (result.known, result.op, result.backend)
            taken[group] += 1
            queue.append((result.known, taken[group], place))
    room, chosen = MOST_TENSORS, set()
    for *_, place in sorted(queue):
        room -= len(results[place].tensors)
        if room < 0:
            break
        chosen.add(place)
    return chosen


def _tensor(tensor: Mapping[str, Any]) -> dict[str, Any]:
    """A map's row becomes a digit for each cell, rounded up so that one wrong element still shows."""
    rows = tensor.get("map", ())
    digits = {share: str(math.ceil(share * _SHADES)) for share in set().union(*rows)}
    return {**tensor, "map": ["".join(map(digits.__getitem__, row)) for row in rows]}
