"""The wrong part of a model as a case file, with its arrays in a folder beside it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from opconform import dtypes
from opconform.casefile.text.npy_writer import npy_bytes
from opconform.casefile.text.yaml_writer import dump
from opconform.common.graph import Program
from opconform.dtypes import Array
from opconform.report.ownership import write_sealed
from opconform.tools.onnx_models.parts import changing
from opconform.tools.shrink.document import graph_document

_MOST_WRITTEN_OUT = 8  # elements


def write_case(calls: Sequence[Program], note: str, path: Path) -> None:
    """Several calls become the rows of a `dynamic` case."""
    last = calls[-1]
    plain = _plain_names(last)
    varying = changing([call.inputs for call in calls])
    files: dict[Path, bytes] = {}

    def stored(name: str, array: Array, call: str = "") -> str:
        file = path.with_suffix("") / f"{plain[name]}{call}.npy"
        files[file] = npy_bytes(array)
        return file.relative_to(path.parent).as_posix()

    def entry(name: str, array: Array) -> dict[str, Any]:
        values: dict[str, Any] = {"file": f"${plain[name]}"}
        if name not in varying:
            literal = {
                "shape": list(array.shape),
                "values": dtypes.widest(array.ravel()[:_MOST_WRITTEN_OUT]).tolist(),
            }
            values = literal if array.size <= _MOST_WRITTEN_OUT else {"file": stored(name, array)}
        return {**values, "dtype": dtypes.name_of(array)} | (
            {"const": True} if name in last.constants else {}
        )

    def renamed(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(name and plain[name] for name in names)

    nodes = [replace(node, inputs=renamed(node.inputs), outputs=renamed(node.outputs)) for node in last.nodes]
    case: dict[str, Any] = {"note": note, "opset": last.nodes[0].opset}
    if varying:
        rows = [
            {"call": number} | {plain[x]: stored(x, call.inputs[x], f"-{number}") for x in varying}
            for number, call in enumerate(calls, 1)
        ]
        case |= {"matrix": rows, "dynamic": list(rows[0])}
    case["inputs"] = {plain[name]: entry(name, x) for name, x in {**last.inputs, **last.constants}.items()}
    case |= {"graph": graph_document(nodes), "outputs": list(renamed(last.outputs)), "backward": False}
    write_sealed({**files, path: dump(case).encode(errors="backslashreplace")})


def _plain_names(program: Program) -> dict[str, str]:
    """Each is fit to name a value, a variable and a file, on a system that ignores case too."""
    plain: dict[str, str] = {}
    taken = {"call", "dtype"}
    for name in dict.fromkeys(
        name for node in program.nodes for name in (*node.inputs, *node.outputs) if name
    ):
        word = re.sub(r"^[^a-zA-Z]+", "", re.sub(r"[^a-zA-Z0-9]+", "_", name)[-48:]).rstrip("_") or "value"
        while word.lower() in taken:
            word += f"_{len(plain)}"
        plain[name] = word
        taken.add(word.lower())
    return plain
