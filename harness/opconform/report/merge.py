"""Several runs as one: shards of a suite, or the same suite on different backends."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from opconform.common.result import FAILURES, PASS, Result
from opconform.common.run import INTERRUPTED, Run


def merge(runs: Sequence[Run]) -> Run:
    """The same run whatever the order of `runs`, sorted by id. An id that repeats keeps its worst result."""
    worst: dict[str, Result] = {}
    for run in runs:
        for result in run.results:
            other = worst.get(result.id)
            worst[result.id] = result if other is None else max(other, result, key=_severity)
    labels = sorted({label for run in runs for label in run.backends})
    narrowed = all(run.selection for run in runs)
    described = {
        label: _combined([_unsharded(run.backends[label]) for run in runs if label in run.backends])
        for label in labels
    }
    held = {label: shards for label in labels if (shards := _shards_held(runs, label))}
    failures = sorted({_failure(run) for run in runs} - {""})
    return Run(
        results=tuple(worst[key] for key in sorted(worst)),
        backends={
            label: {**about, "shards": held[label]} if label in held else about
            for label, about in described.items()
        },
        time=min((run.time for run in runs if run.time), default=""),
        seed=min((run.seed for run in runs), default=0),
        platform=_either(run.platform for run in runs),
        versions=_combined([run.versions for run in runs]),
        complete=not failures and not held,
        failure="; ".join(failures),
        selection=tuple(sorted({text for run in runs for text in run.selection})) if narrowed else (),
        shard=" ".join(sorted({shard for shards in held.values() for shard in shards.split()})),
        sources=dict(sorted(pair for run in runs for pair in run.sources.items())),
        objections=tuple(sorted({text for run in runs for text in run.objections})),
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
        elif values.count(values[0]) == len(values):
            combined[key] = values[0]
        elif key != "rerun":  # two commands are none
            combined[key] = _either(values)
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


def _unsharded(about: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in about.items() if key != "shards"}


def _lacks_shards(run: Run) -> bool:
    return any("shards" in about for about in run.backends.values())


def _failure(run: Run) -> str:
    """Missing shards are none, since another run may bring them."""
    return run.failure or ("" if run.complete or _lacks_shards(run) else INTERRUPTED)


def _shards_held(runs: Sequence[Run], label: str) -> str:
    """Empty once they make up the whole suite for that backend."""
    own = [
        run.backends[label].get("shards", "") if _lacks_shards(run) else run.shard
        for run in runs
        if label in run.backends
    ]
    shards = sorted({shard for text in own for shard in text.split()})
    counts = {shard.partition("/")[2] for shard in shards}
    whole = all(count == str(sum(shard.endswith(f"/{count}") for shard in shards)) for count in counts)
    return "" if whole else " ".join(shards)
