"""A run's results on disk as they come, so that a kill loses none and the run can be resumed.

The first line is the run without results, and its fingerprint. Each later line is a result, or a list of the
code that was loaded to get those after it. The file is gone once the run has finished.
"""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from opconform.casefile.case import BadFile, Problem
from opconform.common.result import Result
from opconform.common.run import INTERRUPTED, Run
from opconform.report.file_names import JOURNAL, RESULTS
from opconform.report.ownership import require_ours, write_atomically
from opconform.report.results_file import result_line, result_of_line, results_text, run_of

Code = Sequence[tuple[str, str, str]]  # for each file of code: its name, its path and its stamp


class Progress(NamedTuple):
    run: Run
    fingerprint: str
    code: Code


class Journal:
    """A failure to write costs only the chance to resume, so it is noted in `problem` and ends nothing."""

    def __init__(self, out: Path, run: Run, fingerprint: str, code: Code) -> None:
        """`run` holds the results that are taken over from an earlier journal."""
        self._path, self.problem = out / JOURNAL, ""
        head = json.dumps({**json.loads(results_text(replace(run, results=()))), "fingerprint": fingerprint})
        lines = (head, json.dumps(code), *map(result_line, run.results))
        try:
            write_atomically(self._path, "".join(f"{line}\n" for line in lines))
            self._file = self._path.open("ab", buffering=0)
        except OSError as error:
            self._give_up(error)

    def add(self, result: Result, code: Code) -> None:
        """`code` is what has been loaded since the result before."""
        lines = [json.dumps(code), result_line(result)] if code else [result_line(result)]
        try:
            if not self.problem:
                self._file.write("".join(f"{line}\n" for line in lines).encode())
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
        require_ours([out / JOURNAL])
        (out / JOURNAL).unlink()


def unfinished_run(path: Path) -> Run | None:
    """For a folder or its results.json: a later run there that was killed before it wrote its own."""
    folder = path if path.is_dir() else path.parent
    journal, results = folder / JOURNAL, folder / RESULTS
    if path not in (folder, results) or not journal.exists():
        return None
    if results.exists() and results.stat().st_mtime_ns > journal.stat().st_mtime_ns:
        return None
    return read_progress(journal).run


def read_progress(path: Path) -> Progress:
    head, *lines = path.read_bytes().split(b"\n")
    number, results, code = 1, [], []
    try:
        about = json.loads(head)
        run = run_of(about)
        for line in lines[:-1]:  # the last is empty, or was cut short by the kill
            number += 1
            if line.startswith(b"["):
                code += [(str(name), str(file), str(stamp)) for name, file, stamp in json.loads(line)]
            else:
                results.append(result_of_line(line))
    except (ValueError, TypeError) as error:
        raise BadFile([Problem(path, number, f"not a run's progress: {error}")]) from None
    run = replace(run, results=results, complete=False, failure=INTERRUPTED)
    return Progress(run, about.get("fingerprint", ""), code)
