"""The files that a run leaves behind."""

import contextlib
from pathlib import Path

from opconform.casefile.case import BadFile
from opconform.common.run import Run
from opconform.report.baseline import compare
from opconform.report.file_names import EARLIER_RESULTS, JUNIT, PAGE, RESULTS, SUMMARY
from opconform.report.junit import junit_text
from opconform.report.markdown import markdown_text
from opconform.report.overview import overview
from opconform.report.ownership import NotOurs, may_replace, require_ours, write_atomically
from opconform.report.page import page_text
from opconform.report.results_file import read_run, results_text


def write_reports(run: Run, out: Path, baseline: Run | None = None) -> list[str]:
    """Returns what could not be written, and why. results.json goes first: the rest can be made from it."""
    return [*_write(out / RESULTS, results_text(run)), *_write_views(run, out, baseline)]


def withdraw_reports(out: Path) -> None:
    """So that a run which is killed does not leave an earlier one's verdict standing as its own."""
    if (out / JUNIT).exists():
        _write_views(Run((), {}, complete=False, failure="it has not finished, or it was killed"), out)


def write_failure(why: str, out: Path) -> None:
    """The reports of a run that could not begin. Earlier results are kept, under another name."""
    had_results = (out / RESULTS).exists()
    with contextlib.suppress(OSError, BadFile):
        if read_run(out / RESULTS).results:
            require_ours([out / RESULTS, out / EARLIER_RESULTS])
            (out / RESULTS).replace(out / EARLIER_RESULTS)
    run = Run((), {}, complete=False, failure=why)
    if had_results:
        _write(out / RESULTS, results_text(run))
    _write_views(run, out)


def _write_views(run: Run, out: Path, baseline: Run | None = None) -> list[str]:
    seen = overview(run, compare(run, baseline) if baseline else None)
    texts = {PAGE: page_text(seen), JUNIT: junit_text(run), SUMMARY: markdown_text(seen)}
    return [problem for name, text in texts.items() for problem in _write(out / name, text)]


def _write(path: Path, text: str) -> list[str]:
    """A file that cannot be replaced is removed, if it can be, since it speaks of another run."""
    try:
        require_ours([path])  # it may have come while the run went on
        write_atomically(path, text)
    except NotOurs as error:
        return [f"cannot write {path}: {error.reason}"]
    except OSError as error:
        with contextlib.suppress(OSError):
            if path.name != RESULTS and may_replace(path):
                path.unlink()
        return [f"cannot write {path}: {error.strerror}"]
    return []
