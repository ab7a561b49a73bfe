"""A progress bar, on a terminal only."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress(total: int, enabled: bool = True) -> Iterator[Callable[[bool], None]]:
    """Gives a function to call after each check, with whether it failed."""
    if not (enabled and sys.stderr.isatty()):
        yield lambda failed: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        "[red]{task.description}",
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task, failures = bar.add_task("", total=total), 0

        def advance(failed: bool) -> None:
            nonlocal failures
            failures += failed
            bar.update(task, advance=1, description=f"{failures:,} failed" if failures else "")

        yield advance
