"""A run's results on disk as they come, so that a kill loses none and the run can be resumed.

The first line is the run without results, and its fingerprint. Each later line is a result. The file is gone
once the run has finished.
"""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from opconform.casefile.model import BadFile, Problem
from opconform.model.result import Result
from opconform.model.run import INTERRUPTED, Run
from opconform.report.files import RESULTS, write_atomically
from opconform.report.results_file import result_line, result_of_line, results_text, run_of

JOURNAL = "progress.jsonl"


class Journal:
    """A failure to write costs only the chance to resume, so it is noted in `problem` and ends nothing."""

    def __init__(self, out: Path, run: Run, fingerprint: str) -> None:
        """`run` holds the results that are taken over from an earlier journal."""
        self._path, self.problem = out / JOURNAL, ""
        head = json.dumps({**json.loads(results_text(replace(run, results=()))), "fingerprint": fingerprint})
        try:
            write_atomically(
                self._path, "".join(f"{line}\n" for line in (head, *map(result_line, run.results)))
            )
            self._file = self._path.open("ab", buffering=0)
        except OSError as error:
            self._give_up(error)

    def add(self, result: Result) -> None:
        try:
            if not self.problem:
                self._file.write(f"{result_line(result)}\n".encode())
        except OSError as error:
            self._file.close()
            self._give_up(error)

    def close(self) -> None:
        if not self.problem:
            self._file.close()

    def _give_up(self, error: OSError) -> None:
        self.problem = f"cannot write {self._path}: {error.strerror}"


def discard_journal(out: Path) -> None:
    with contextlib.suppress(OSError):
        (out / JOURNAL).unlink()


def results_to_resume(out: Path, fingerprint: str) -> Sequence[Result]:
    """Empty if there is no journal. Raises BadFile if it is of another run."""
    if not (out / JOURNAL).exists():
        return ()
    run, its_fingerprint = _read(out / JOURNAL)
    if its_fingerprint != fingerprint:
        changed = "the cases, the options, the known failures or a backend have changed since"
        raise BadFile([Problem(out / JOURNAL, 1, f"cannot resume: {changed}; run without --resume")])
    return run.results


def unfinished_run(path: Path) -> Run | None:
    """For a folder or its results.json: a later run there that was killed before it wrote its own."""
    folder = path if path.is_dir() else path.parent
    journal, results = folder / JOURNAL, folder / RESULTS
    if path not in (folder, results) or not journal.exists():
        return None
    if results.exists() and results.stat().st_mtime_ns > journal.stat().st_mtime_ns:
        return None
    return _read(journal)[0]


def _read(path: Path) -> tuple[Run, str]:
    head, *lines = path.read_bytes().split(b"\n")
    number, results = 1, []
    try:
        about = json.loads(head)
        run = run_of(about)
        for line in lines[:-1]:  # the last is empty, or was cut short by the kill
            number += 1
            results.append(result_of_line(line))
    except ValueError as error:
        raise BadFile([Problem(path, number, f"not a run's progress: {error}")]) from None
    return replace(run, results=results, complete=False, failure=INTERRUPTED), about.get("fingerprint", "")
