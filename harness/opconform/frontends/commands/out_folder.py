"""The `--out` folder of a command that judges."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from opconform.report.file_names import REPORT_FILES
from opconform.report.ownership import require_ours
from opconform.runner.discovery import CannotStart


@contextlib.contextmanager
def reporting_to(out: Path) -> Iterator[None]:
    """Refuses a folder with a user's file in the way. An error replaces any earlier report."""
    require_ours(out / name for name in REPORT_FILES)
    try:
        yield
    except Exception as error:
        from opconform.report.files import write_failure

        if out.exists() or isinstance(error, CannotStart):
            write_failure(str(error) or type(error).__name__, out)
        raise
