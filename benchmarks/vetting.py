"""What it costs to make sure that failures are their checks' own.

python benchmarks/vetting.py
"""

import tempfile
import time
from pathlib import Path

from opconform import load_cases
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings

ROUNDS = 3
KERNEL = """
from opconform import Kernels
backend = Kernels("mine", arrays={arrays!r})

@backend.forward("MatMul")
def matmul(a, b):
    return a @ b * (2 if a.shape[0] % 2 and {half_fail} else 1)
"""


def seconds(folder: Path, vetted: bool) -> float:
    """From starting the backend to the last result."""
    began = time.monotonic()
    with Runner([str(folder / "mine.py")], Settings()) as runner:
        checks = Selection().checks(load_cases(folder / "cases.yaml"), ["mine"])
        list(runner.run(checks, vetted=vetted))
    return time.monotonic() - began


def main() -> None:
    print("| Kernel on | Checks | Failing | Time with vetting / without |\n| --- | --- | --- | --- |")
    for arrays, rows in (("numpy", 10), ("numpy", 200), ("torch", 10), ("torch", 200)):
        for half_fail in (False, True):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                (folder / "mine.py").write_text(KERNEL.format(arrays=arrays, half_fail=half_fail))
                matrix = f"{{m: {list(range(1, rows + 1))}, k: {list(range(1, 21))}}}"
                case = f"{{op: MatMul, backward: false, matrix: {matrix}, inputs: [[$m, $k], [$k, 8]]}}"
                (folder / "cases.yaml").write_text(case)
                times = [[seconds(folder, vetted) for vetted in (True, False)] for _ in range(ROUNDS)]
            vetted, plain = map(min, zip(*times))
            print(f"| {arrays} | {20 * rows:,} | {'half' if half_fail else 'none'} | {vetted / plain:.2f} |")


if __name__ == "__main__":
    main()
