"""The files that a run leaves behind."""

import os
from pathlib import Path

from opconform.model.run import Run
from opconform.report.baseline import compare
from opconform.report.junit import junit_text
from opconform.report.markdown import markdown_text
from opconform.report.overview import overview
from opconform.report.page import page_text
from opconform.report.results_file import results_text


def write_reports(run: Run, out: Path, baseline: Run | None = None) -> None:
    """results.json goes first, since the others can be made again from it."""
    write_atomically(out / "results.json", results_text(run))
    seen = overview(run, compare(run, baseline) if baseline else None)
    write_atomically(out / "index.html", page_text(seen))
    write_atomically(out / "junit.xml", junit_text(run))
    write_atomically(out / "summary.md", markdown_text(seen))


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
