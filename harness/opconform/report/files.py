"""The files that a run leaves behind."""

import contextlib
import os
from pathlib import Path

from opconform.casefile.model import BadFile
from opconform.model.run import Run
from opconform.report.baseline import compare
from opconform.report.junit import junit_text
from opconform.report.markdown import markdown_text
from opconform.report.overview import overview
from opconform.report.page import page_text
from opconform.report.results_file import read_run, results_text

RESULTS, EARLIER_RESULTS = "results.json", "results.earlier.json"


def write_reports(run: Run, out: Path, baseline: Run | None = None) -> list[str]:
    """Returns what could not be written, and why. results.json goes first: the rest can be made from it."""
    return [*_write(out / RESULTS, results_text(run)), *_write_views(run, out, baseline)]


def withdraw_reports(out: Path) -> None:
    """So that a run which is killed does not leave an earlier one's verdict standing as its own."""
    if (out / "junit.xml").exists():
        _write_views(Run((), {}, complete=False, failure="it has not finished, or it was killed"), out)


def write_failure(why: str, out: Path) -> None:
    """The reports of a run that could not begin. Earlier results are kept, under another name."""
    had_results = (out / RESULTS).exists()
    with contextlib.suppress(OSError, BadFile):
        if read_run(out / RESULTS).results:
            (out / RESULTS).replace(out / EARLIER_RESULTS)
    run = Run((), {}, complete=False, failure=why)
    if had_results:
        _write(out / RESULTS, results_text(run))
    _write_views(run, out)


def _write_views(run: Run, out: Path, baseline: Run | None = None) -> list[str]:
    seen = overview(run, compare(run, baseline) if baseline else None)
    texts = {"index.html": page_text(seen), "junit.xml": junit_text(run), "summary.md": markdown_text(seen)}
    return [problem for name, text in texts.items() for problem in _write(out / name, text)]


def _write(path: Path, text: str) -> list[str]:
    """A file that cannot be replaced is removed, if it can be, since it speaks of another run."""
    try:
        write_atomically(path, text)
    except OSError as error:
        with contextlib.suppress(OSError):
            if path.name != RESULTS:
                path.unlink()
        return [f"cannot write {path}: {error.strerror}"]
    return []


def write_atomically(path: Path, text: str) -> None:
    """A reader, or an interruption, finds the old file or the new one and never a part. Makes the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile: its files are private, and a report is for others to read.
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(text.encode(errors="backslashreplace"))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
