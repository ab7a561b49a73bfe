"""Writing one check as a folder in ONNX's test-data layout."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import onnx

from opconform.adapter.backend import Unsupported
from opconform.adapter.onnx_model import to_onnx
from opconform.casefile.case import Case
from opconform.casefile.files import is_builtin
from opconform.check.answers import Answers
from opconform.check.results import about
from opconform.check.target import Target
from opconform.common.graph import BACKWARD, FORWARD
from opconform.ops.core import InvalidInput
from opconform.ops.microsoft import DOMAIN
from opconform.report.file_names import unique_file_name
from opconform.report.ownership import NotOurs, require_ours
from opconform.tools.corpus import files


def require_room(root: Path, checks: Iterable[tuple[Case, str]]) -> None:
    """A check's folder is ours by the digest in its name, but a runtime may have put its outputs there."""
    require_ours([root / files.MANIFEST])
    for case, direction in checks:
        for path in files.replaced_outputs(_folder(root, case, direction)):
            raise NotOurs(path)


def _folder(root: Path, case: Case, direction: str) -> Path:
    return root / unique_file_name(f"{case.id} {direction}")


def export_check(answers: Answers, target: Target, direction: str, root: Path, npz: bool) -> dict[str, Any]:
    """Its entry in the manifest. One that files cannot carry gets `unsupported` and no folder."""
    case, answer = answers.case, answers.to(direction, target)
    named = {key: value for key, value in about(case, "", direction).items() if key not in ("id", "backend")}
    entry: dict[str, Any] = {"case_id": case.id, "about": named, "builtin": is_builtin(case.path)}
    try:
        _require_values_only(case, direction)
        if answer.ways and answer.ways.draws:
            raise Unsupported("it draws random numbers, so no file can hold its expected outputs")
        model = to_onnx(answers.drawn.programs(direction)[0], domains=[DOMAIN])
    except Unsupported as error:
        return {**entry, "unsupported": str(error)}
    except InvalidInput:
        return {**entry, "unsupported": "ONNX has no operator of its own to put this invalid input to"}
    folder = _folder(root, case, direction)
    (folder / files.DATA_SET).mkdir(parents=True, exist_ok=True)
    judged = list(answer.expected())
    if case.raises is None:  # the model of a backward check returns just the gradients
        for output in [value for value in model.proto.graph.output if value.name not in answer.tensors]:
            model.proto.graph.output.remove(output)
    onnx.save(model.proto, folder / "model.onnx")
    roles = {
        "input": {value.name: model.program.inputs[value.name] for value in model.proto.graph.input},
        "output": {expected.name: expected.rounded for expected in judged},
        "bound": {expected.name: expected.limits() for expected in judged},
    }
    for role, tensors in roles.items():
        files.write_tensors(folder / files.DATA_SET, role, tensors)
    if npz:
        files.write_npz(folder / "data.npz", roles)
    files.write_verdict(folder / files.VERDICT, judged)
    readings = {words: reading() for words, reading in answer.readings.items()}
    for number, other in enumerate(readings.values(), 1):
        files.write_verdict(folder / files.other_verdict(number), list(other.expected(answer.demands)))
    dtypes = {expected.name: expected.dtype for expected in judged}
    return {
        **entry,
        "folder": folder.name,
        "inputs": list(roles["input"]),
        "outputs": [
            {"name": value.name, "dtype": dtypes.get(value.name)} for value in model.proto.graph.output
        ],
        "via": model.via,
        "raises": None if case.raises is None else dict(case.raises),
        "undefined": answer.undefined,
        "readings": {words: other.invalid for words, other in readings.items()},
        "remarks": ["the equivalent graph was not exported"] if case.equivalent else [],
    }


def _require_values_only(case: Case, direction: str) -> None:
    needs = {
        "aliases": direction == FORWARD and case.aliases,
        "train": direction == BACKWARD and case.train,
        "layout": any(spec.layout for spec in case.inputs.values())
        or (direction == BACKWARD and case.layouts),
    }
    for key in filter(needs.get, needs):
        raise Unsupported(f"`{key}` needs a live backend, and cannot be checked through files")
