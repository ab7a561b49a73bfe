"""Finding case files, and the name that each has in ids."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from opconform.casefile.case import Problem

BUILTIN = "builtin"
SUFFIXES = (".yaml", ".yml")


def builtin_suite() -> Path:
    package = Path(__file__).resolve().parents[1]
    return package / "suite" if (package / "suite").is_dir() else package.parents[1] / "cases"


def is_builtin(file: Path) -> bool:
    return file.resolve().is_relative_to(builtin_suite())


def _located(path: Path) -> Path:
    return builtin_suite() if str(path) == BUILTIN else Path(path)


def case_files(path: Path) -> list[Path]:
    """The file itself, or the YAML files anywhere in the folder that are not hidden, in order."""
    path = _located(path)
    if not path.is_dir():
        return [path]
    found, visited = [], set()
    for folder, folders, names in os.walk(path, followlinks=True):
        if (real := Path(folder).resolve()) in visited:  # a link that leads back
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(
            n for n in folders if not (n.startswith(".") or _leads_into(Path(folder, n), path))
        )
        found += [Path(folder, n) for n in names if n.lower().endswith(SUFFIXES) and not n.startswith(".")]
    # A broken link stays, so that reading it says what is wrong.
    return sorted(
        (file for file in found if file.is_file() or not file.exists()), key=lambda file: file.parts
    )


def _leads_into(folder: Path, root: Path) -> bool:
    """Whether it is a link to a part of `root`, which keeps its own name in ids, or to what holds `root`."""
    real, top = folder.resolve(), root.resolve()
    is_visible = real.is_relative_to(top) and not any(p.startswith(".") for p in real.relative_to(top).parts)
    return folder.is_symlink() and (is_visible or top.is_relative_to(real))


def named_files(paths: Sequence[Path], problems: list[Problem]) -> dict[Path, str]:
    """Each file once, with its path within its suite. Folders' names are added only to those that clash."""
    suite = builtin_suite()
    found: dict[Path, tuple[Path, int]] = {}  # real path -> the path as given, and the parts in its name
    for root in map(_located, paths):
        files = case_files(root)
        if not files:
            problems.append(Problem(root, 0, "there is no .yaml or .yml file in this folder"))
        for file in files:
            real = file.resolve()
            if real.is_relative_to(suite):
                found.setdefault(real, (file, len(real.parts) - len(suite.parts)))
            else:
                found.setdefault(real, (file, len(file.parts) - len(root.parts) or 1))

    parts = {
        real: (real if real.is_relative_to(suite) else _absolute(file)).parts
        for real, (file, _) in found.items()
    }
    lengths = {real: length for real, (_, length) in found.items()}
    while True:
        names = {real: PurePosixPath(*parts[real][-length:]) for real, length in lengths.items()}
        stems = Counter(name.with_suffix("") for name in names.values())
        longer = [
            real
            for real, name in names.items()
            if stems[name.with_suffix("")] > 1
            and not real.is_relative_to(suite)
            and lengths[real] < len(parts[real])
        ]
        if not longer:
            return {found[real][0]: str(name) for real, name in names.items()}
        for real in longer:
            lengths[real] += 1


def _absolute(path: Path) -> Path:
    """Without `..`, but with the names of links kept."""
    return Path(os.path.normpath(path.absolute()))
