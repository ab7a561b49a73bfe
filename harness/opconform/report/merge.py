"""Several runs as one: shards of a suite, or the same suite on different backends."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from opconform.model.result import FAILURES, PASS, Result
from opconform.model.run import Run


def merge(runs: Sequence[Run]) -> Run:
    """The same run whatever the order of `runs`, sorted by id. An id that repeats keeps its worst result."""
    worst: dict[str, Result] = {}
    for run in runs:
        for result in run.results:
            other = worst.get(result.id)
            worst[result.id] = result if other is None else max(other, result, key=_severity)
    labels = sorted({label for run in runs for label in run.backends})
    narrowed = all(run.selection for run in runs)
    return Run(
        results=tuple(worst[key] for key in sorted(worst)),
        backends={
            label: _combined([run.backends[label] for run in runs if label in run.backends])
            for label in labels
        },
        time=min((run.time for run in runs if run.time), default=""),
        seed=min((run.seed for run in runs), default=0),
        platform=_either(run.platform for run in runs),
        versions=_combined([run.versions for run in runs]),
        complete=all(run.complete for run in runs),
        selection=tuple(sorted({text for run in runs for text in run.selection})) if narrowed else (),
        shard=_shards_held(runs),
        warnings=tuple(sorted({*(text for run in runs for text in run.warnings), *_conflicts(runs, labels)})),
    )


def _severity(result: Result) -> tuple[Any, ...]:
    failed = result.status in FAILURES
    return (
        result.unexpected and failed,
        result.unexpected,
        failed,
        result.status == PASS,
        result.weak,
        repr(result),
    )


def _either(values: Iterable[Any]) -> str:
    return " / ".join(sorted({str(value) for value in values if value}))


def _combined(descriptions: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Every key of each; where they differ, all the values."""
    combined: dict[str, Any] = {}
    for key in sorted({key for description in descriptions for key in description}):
        values = [description[key] for description in descriptions if key in description]
        if all(isinstance(value, Mapping) for value in values):
            combined[key] = _combined(values)
        else:
            combined[key] = values[0] if values.count(values[0]) == len(values) else _either(values)
    return combined


def _conflicts(runs: Sequence[Run], labels: Sequence[str]) -> Iterable[str]:
    for label in labels:
        versions = {str(run.backends[label].get("version", "")) for run in runs if label in run.backends} - {
            ""
        }
        if len(versions) > 1:
            yield (
                f"{label} has results from versions {' and '.join(sorted(versions))}; "
                "to see them apart, run each with its own label=NAME."
            )
    if len(seeds := {run.seed for run in runs}) > 1:
        yield f"The merged runs used different seeds: {', '.join(map(str, sorted(seeds)))}."


def _shards_held(runs: Sequence[Run]) -> str:
    """Empty once they make up the whole suite."""
    shards = sorted({shard for run in runs for shard in run.shard.split()})
    counts = {shard.partition("/")[2] for shard in shards}
    whole = all(count == str(sum(shard.endswith(f"/{count}") for shard in shards)) for count in counts)
    return "" if whole else " ".join(shards)
