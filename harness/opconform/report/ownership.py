"""Writing files without ever replacing one that opconform did not write.

A file tells by itself whose it is, so that a folder can be copied or cached. A report is known by how it
begins. A case, an array or a script, which a user may go on to edit, ends in a seal: a comment with the
digest of all before it. YAML, Python, NumPy and pickle ignore that. Once edited, the file is the user's.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

_SEAL = b"# written by opconform: "
_DIGEST_LENGTH = 16
_SEAL_LENGTH = len(_SEAL) + _DIGEST_LENGTH + 1
_HEAD_LENGTH = 1024

_BEGINNINGS = (
    r'\{"format": \d+, "backends": \{',  # results and progress
    r"<!doctype html>\n(?:<.*>\n){4}<title>opconform: ",
    r'<\?xml [^>]*>\n<testsuites name="opconform"',
    r"## (?:✅|❌) opconform: ",
    r'\{\n "format": \d+,\n "seed": \d+,\n "checks": \[',  # a corpus's manifest
)
# What releases before the seal wrote. The arrays beside such a case are known by its naming them.
_UNSEALED_CASE = r"op: Saved\ndtypes: |note: ['\"]Of .*: .*\nopset: "
_UNSEALED_BACKEND = r'"""The kernel and the reference of a failed assertion\. They are pickled'
_UNSEALED_SCRIPT = r"# ['\"].* (?:forward|backward)['\"]\n(?:import (?:base64|subprocess)\n)*import sys\n"


class NotOurs(FileExistsError):
    def __init__(self, path: Path) -> None:
        self.reason = "opconform did not write it, or it was edited since; move it, or write somewhere else"
        super().__init__(f"{path} is in the way: {self.reason}")


def require_ours(paths: Iterable[Path]) -> None:
    """Raises NotOurs unless each is free, or may be replaced. Call it before any work is done."""
    for path in paths:
        if not may_replace(path):
            raise NotOurs(path)


def require_room_for_a_saved_case(folder: Path) -> None:
    """Which arrays it will hold is not known beforehand, so the folder may hold none of the user's."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise NotOurs(folder)
    names = ("case.yaml", "saved_backend.py", "functions.pickle")
    require_ours([*(folder / name for name in names), *sorted(folder.glob("*.npy"))])


def may_replace(path: Path) -> bool:
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    if any(_begins(path, beginning) for beginning in _BEGINNINGS):
        return True
    content = path.read_bytes()
    if _SEAL in content:
        return content == _sealed(content[:-_SEAL_LENGTH])
    return _is_from_before_the_seal(path)


def is_free_for(path: Path, text: str) -> bool:
    """For a case that is the user's to keep, and so is not replaced even if we wrote it."""
    if not os.path.lexists(path):
        return True
    return path.is_file() and not path.is_symlink() and path.read_bytes() == text.encode()


def write_sealed(files: Mapping[Path, bytes]) -> None:
    """Cases, scripts, `.npy` files and pickles that belong together. Raises NotOurs before it writes any."""
    require_ours(files)
    for path, content in files.items():
        write_atomically(path, _sealed(content))


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader, or an interruption, finds the old file or the new one and never a part. Makes the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile: its files are private, and a report is for others to read.
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(
            content.encode(errors="backslashreplace") if isinstance(content, str) else content
        )
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _sealed(content: bytes) -> bytes:
    digest = hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]
    return content + _SEAL + f"{digest}\n".encode()


def _begins(path: Path, pattern: str) -> bool:
    with path.open("rb") as file:
        return bool(re.match(pattern, file.read(_HEAD_LENGTH).decode(errors="replace")))


def _is_from_before_the_seal(path: Path) -> bool:
    if path.suffix == ".npy":
        beside, above = path.with_name("case.yaml"), Path(f"{path.parent}.yaml")
        return _names(beside, _UNSEALED_CASE, path) or _names(above, _UNSEALED_CASE, path)
    if path.suffix == ".pickle":
        return _names(path.with_name("saved_backend.py"), _UNSEALED_BACKEND, path)
    return any(_begins(path, pattern) for pattern in (_UNSEALED_CASE, _UNSEALED_BACKEND, _UNSEALED_SCRIPT))


def _names(owner: Path, beginning: str, path: Path) -> bool:
    """Whether `owner` is unsealed, begins so, and names `path`."""
    if not (owner.is_file() and _begins(owner, beginning)):
        return False
    content = owner.read_bytes()
    return _SEAL not in content and bool(re.search(rb"\b" + re.escape(os.fsencode(path.name)), content))
