"""`opconform model`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from opconform.cli import Refusal
from opconform.common.result import UNSUPPORTED, Result
from opconform.frontends.commands import options
from opconform.frontends.commands.finish import finish
from opconform.frontends.commands.model_options import Feed, feed_options
from opconform.frontends.commands.out_folder import reporting_to
from opconform.frontends.commands.progress import progress
from opconform.frontends.commands.summary import limited
from opconform.report.files import withdraw_reports
from opconform.report.results_file import read_run
from opconform.report.text import counted, printable
from opconform.runner.gates import Gates
from opconform.runner.runner import Runner
from opconform.runner.settings import Settings
from opconform.tools.onnx_models.bench import Candidate
from opconform.tools.onnx_models.inputs import InputSet, input_sets
from opconform.tools.onnx_models.judging import judged, require_room_for_cases
from opconform.tools.onnx_models.model_file import ModelFile, read_model
from opconform.tools.onnx_models.parts import Passage
from opconform.tools.onnx_models.protos import reference_opset
from opconform.tools.onnx_models.ranges import troubles
from opconform.tools.onnx_models.runtimes import any_runtime
from opconform.tools.onnx_models.trace import WHOLE, traced


@click.command("model")
@click.argument("path", metavar="MODEL", type=options.FILE)
@options.backend_option
@feed_options
@options.engine_options
@options.out_option
@click.option(
    "--save", is_flag=True, help="Write wrong parts to OUT as cases, with their weights and inputs."
)
@options.baseline_option
@options.allow_weak_option
@options.max_resolution_option
def command(
    path: Path,
    backends: Sequence[str],
    feed: Feed,
    settings: Settings,
    out: Path,
    save: bool,
    baseline: Path | None,
    allow_weak: bool,
    max_resolution: float | None,
) -> None:
    """Run the ONNX file MODEL on backends, and find the first node or fusion that is wrong.

    Several --inputs, or several values of a --dim, go through one compiled model in turn.
    """
    if settings.control:
        raise Refusal("a model is judged with no --control; give that backend as a second -b")
    with reporting_to(out), Runner(backends, settings) as runner:
        earlier = read_run(baseline) if baseline else None
        model = read_model(path)
        sets = input_sets(model, feed.paths, feed.dims, settings.seed)
        runner.learn_operators()
        if save:
            require_room_for_cases(out, runner.backends)
        out.mkdir(parents=True, exist_ok=True)
        withdraw_reports(out)
        with any_runtime(runner, backends) as runtime:
            passages = [Passage(model, each.arrays, traced(model, each.arrays, runtime)) for each in sets]
        found = {name: text for each in passages for name, text in troubles(each.trace).items()}
        results: list[Result] = []
        with progress(len(backends) * sum(len(each.trace.visits) + 1 for each in passages)) as advance:
            for backend in backends:
                results += judged(Candidate(runner, backend), passages, found, out if save else None, advance)
        warnings = [f"as written, the node {name} {text}" for name, text in found.items()]
        run = runner.record(results)
    # No command of `run` repeats a check of a model.
    about = {
        label: {key: each[key] for key in each if key != "rerun"} for label, each in run.backends.items()
    }
    run = replace(run, backends=about, warnings=(*warnings, *_caveats(model, sets, feed), *_doubts(results)))
    for label in run.backends:
        click.echo("\n".join(_coverage(label, [result for result in results if result.backend == label])))
    sys.exit(
        finish(run, out, baseline=earlier, gates=Gates(allow_weak=allow_weak, max_resolution=max_resolution))
    )


def _caveats(model: ModelFile, sets: Sequence[InputSet], feed: Feed) -> Iterator[str]:
    if model.opset < (opset := reference_opset(model.flat)):
        yield f"the model has opset {model.opset}; the reference and any part run alone have it at {opset}"
    if feed.paths and (names := list(dict.fromkeys(name for each in sets for name in each.made_up))):
        yield f"--inputs lacks {counted(len(names), 'input')}, such as {names[0]}, whose values are made up"


def _doubts(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        if result.case == WHOLE and (result.weak or result.status == UNSUPPORTED):
            why = (result.weak_reason or result.reason).partition("\n")[0]
            yield f"a fault in a fusion could go unseen in {result.id}: {why}"


def _coverage(label: str, results: Sequence[Result]) -> Iterator[str]:
    nodes = {result.case: result for result in results if result.case != WHOLE}
    seen = {result.case for result in results if result.status != UNSUPPORTED} - {WHOLE}
    share = len(seen) / max(len(nodes), 1)
    yield f"{label}: {len(seen):,} of {counted(len(nodes), 'node')} judged ({share:.1%})"
    reasons = Counter((r.op, r.reason.partition("\n")[0]) for name, r in nodes.items() if name not in seen)
    lines = [
        printable(f"{counted(count, 'node')} of {op}: {why}") for (op, why), count in reasons.most_common()
    ]
    yield from limited(lines, 8, "  ")
