"""What of a dead worker's output is worth quoting."""

import os
import re
from pathlib import Path
from typing import IO

_LAST_LINES, _CAUSES, _BYTES, _WIDTH = 20, 3, 1 << 20, 300

_HARNESS = re.escape(str(Path(__file__).parents[1]) + os.sep)
_NOISE = re.compile(rf'\s*$|Extension modules:|\s*File "(<frozen |{_HARNESS})')
# Runtimes say what went wrong first, and then print a backtrace that can run to hundreds of lines.
_CAUSE = re.compile(
    r"panicked at|terminate called|what\(\):|Assertion .* failed|Check failed|ERROR: \w+Sanitizer"
    r"|^panic:|^fatal error|LLVM ERROR|CUDA error|Fatal Python error"
)


def crash_output(output: IO[bytes]) -> str:
    """Its last lines; and before them any line that names a cause, with the next, which often goes on."""
    output.seek(max(0, output.seek(0, os.SEEK_END) - _BYTES))
    lines = [line for line in output.read().decode(errors="replace").splitlines() if not _NOISE.match(line)]
    earlier = lines[:-_LAST_LINES]
    causes = [number for number, line in enumerate(earlier) if _CAUSE.search(line)][:_CAUSES]
    numbers = sorted({number + step for number in causes for step in (0, 1)} - {len(earlier)})
    kept = lines[-_LAST_LINES:]
    if numbers:
        kept = [*(earlier[number] for number in numbers), "…", *kept]
    return "".join(f"\n| {line[:_WIDTH]}" for line in kept)
