"""`opconform run --resume`: results are taken over only if nothing that they depend on has changed."""

import contextlib
import hashlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from opconform.casefile.case import BadFile, Case, Problem, Values
from opconform.common.result import Result
from opconform.common.run import Run
from opconform.report.file_names import JOURNAL
from opconform.report.journal import read_progress
from opconform.runner.loaded import Loaded, first_change
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck


def resumable(out: Path, fingerprint: str, code: Sequence[Loaded]) -> tuple[Sequence[Result], list[Loaded]]:
    """The results so far, and the code that gave them. Raises BadFile if they are of another run."""
    journal = out / JOURNAL
    if not journal.exists():
        return (), []
    progress = read_progress(journal)
    earlier_code = [Loaded(*each) for each in progress.code]
    if progress.fingerprint != fingerprint:
        changed = "the cases, the options, the known failures or a backend have changed since"
    elif file := first_change(earlier_code, code):
        changed = f"{file} has changed since"
    else:
        return progress.run.results, earlier_code
    raise BadFile([Problem(journal, 1, f"cannot resume: {changed}; run without --resume")])


def fingerprint_of(runner: Runner, checks: Collection[PlannedCheck], run: Run) -> str:
    """Of all that results depend on, but for the code that is loaded."""
    settings, digest = runner.settings, hashlib.sha256()
    backends = [(info.label, info.name, info.as_json()) for info in runner.backends.values()]
    options = (settings.seed, settings.repeat, settings.use_known, settings.judge_rows, settings.control)
    digest.update(repr((backends, run.versions, run.selection, run.shard, options)).encode())
    sources = [Path(info.source) for info in runner.backends.values() if info.source.lower().endswith(".py")]
    known = [
        file for path in settings.known for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
    ]
    cases = dict.fromkeys(check.case for check in checks)
    case_files = dict.fromkeys(file for case in cases for file in _files_of(case))
    for path in (*sources, *settings.ops, *known, *case_files):
        with contextlib.suppress(OSError), path.expanduser().open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _files_of(case: Case) -> Iterator[Path]:
    yield case.path
    drawn = [each.values for each in case.inputs.values()] + [case.backward and case.backward.upstream]
    yield from (each.arguments for each in drawn if isinstance(each, Values) and each.kind == "file")
