"""The files of a corpus. What judging needs is stored with it, so judging needs no case file."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array

FORMAT = 1
MANIFEST, DATA_SET, VERDICT = "manifest.json", "test_data_set_0", "verdict.npz"
_EXPECTED = "expected by opconform"
_AS_BITS = ("bfloat16", *dtypes.NARROW)
_RENAMED = {"blur": "derived_bound"}  # as the first release called them


def other_verdict(number: int) -> str:
    """The file for another reading of the specification, counted from 1."""
    return f"verdict-{number}.npz"


def write_tensors(folder: Path, role: str, tensors: Mapping[str, Array]) -> None:
    for index, (name, array) in enumerate(tensors.items()):
        tensor = numpy_helper.from_array(array, name)
        if role == "output":
            tensor.doc_string = _EXPECTED
        onnx.save_tensor(tensor, folder / f"{role}_{index}.pb")


def copied_outputs(folder: Path, original: Path) -> list[Path]:
    """The expected outputs that stand for a runtime's, where `folder` is a copy of the check's own."""
    is_copy = (folder / "model.onnx").exists() or (folder / DATA_SET / "bound_0.pb").exists()
    is_copy = is_copy and not (folder / "outputs.npz").exists()
    return [
        copy
        for path in (original / DATA_SET).glob("output_*.pb")
        if is_copy and (copy := folder / DATA_SET / path.name).exists() and not (folder / path.name).exists()
        if copy.read_bytes() == path.read_bytes()
    ]


def is_marked_as_expected(path: Path) -> bool:
    """An exact result has the same values as the expected one, but not this mark."""
    return onnx.load_tensor(path).doc_string == _EXPECTED


def replaced_outputs(folder: Path) -> list[Path]:
    """The files in a check's folder that no longer hold its expected outputs."""
    return [path for path in sorted((folder / DATA_SET).glob("output_*.pb")) if not _is_expected(path)]


def _is_expected(path: Path) -> bool:
    """The first release wrote no mark, so there the values tell."""
    try:
        if is_marked_as_expected(path):
            return True
        values = numpy_helper.to_array(onnx.load_tensor(path)).tobytes()
        return any(values == one.rounded.tobytes() for one in read_verdict(path.parents[1] / VERDICT))
    except (OSError, ValueError, TypeError, DecodeError, BadZipFile):
        return False


def write_npz(path: Path, roles: Mapping[str, Mapping[str, Array]]) -> None:
    """NumPy's format has no bfloat16 and no narrow types, so their bits are stored as unsigned integers."""
    arrays: dict[str, Any] = {
        f"{role}_{index}": array.view(f"u{array.itemsize}") if dtypes.name_of(array) in _AS_BITS else array
        for role, tensors in roles.items()
        for index, array in enumerate(tensors.values())
    }
    np.savez(path, **arrays)


def read_outputs(folder: Path, outputs: Sequence[Mapping[str, str]]) -> dict[str, Array]:
    """Those of `outputs` that came back, as `output_N.pb` or in `outputs.npz`."""
    found = {}
    archive = dict(np.load(folder / "outputs.npz")) if (folder / "outputs.npz").exists() else {}
    for index, output in enumerate(outputs):
        stem = f"output_{index}"
        paths = [path for path in (folder / f"{stem}.pb", folder / DATA_SET / f"{stem}.pb") if path.exists()]
        if paths and (stem not in archive or not is_marked_as_expected(paths[0])):
            found[output["name"]] = numpy_helper.to_array(onnx.load_tensor(paths[0]), str(paths[0].parent))
        elif stem in archive:
            dtype, stored = dtypes.NUMPY[output["dtype"]], archive[stem]
            as_bits = output["dtype"] in _AS_BITS and stored.dtype in (
                f"u{dtype.itemsize}",
                f"V{dtype.itemsize}",
            )
            found[output["name"]] = stored.view(dtype) if as_bits else stored
    return found


def write_verdict(path: Path, tensors: Sequence[Expected]) -> None:
    parts = (
        (index, part.name, getattr(one, part.name))
        for index, one in enumerate(tensors)
        for part in fields(one)
    )
    np.savez(path, **{f"{index}.{name}": value for index, name, value in parts if value is not None})


def read_verdict(path: Path) -> list[Expected]:
    tensors: dict[str, dict[str, Any]] = {}
    with np.load(path) as archive:
        for key, array in archive.items():
            index, name = key.split(".")
            is_plain = name in ("name", "dtype", "signed_zero", "rounds_to_nearest", "one_step")
            tensors.setdefault(index, {})[_RENAMED.get(name, name)] = array.item() if is_plain else array
    return [Expected(**parts) for parts in tensors.values()]
