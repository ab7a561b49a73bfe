"""Results from the tensors and status files that a runtime sent back."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from google.protobuf.message import DecodeError

from opconform.answer.answer import Answer, Demands
from opconform.casefile.case import BadFile, Problem
from opconform.check.results import BUILT_IN
from opconform.check.target import Target
from opconform.common.graph import Program
from opconform.common.observation import Observation, Sample
from opconform.common.result import CRASH, ERROR, FAIL, REJECTED, TIMEOUT, UNSUPPORTED, Result
from opconform.tools.corpus import files
from opconform.verdict.judge import judge, needs_answer, unjudged

_STOPS = (REJECTED, UNSUPPORTED, CRASH, TIMEOUT, ERROR)


def read_manifest(corpus: Path) -> dict[str, Any]:
    path = corpus / files.MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise BadFile(
            [Problem(path, getattr(error, "lineno", 1), f"not a corpus manifest: {error}")]
        ) from None
    if not isinstance(manifest, dict) or manifest.get("format") != files.FORMAT or "checks" not in manifest:
        raise BadFile([Problem(path, 1, f"not a corpus manifest of format {files.FORMAT}")])
    return manifest


def is_untouched_copy(manifest: Mapping[str, Any], corpus: Path, outputs: Path) -> bool:
    """Whether no runtime has written to it."""
    folders = [
        entry["folder"] for entry in manifest["checks"] if "folder" in entry and entry["raises"] is None
    ]
    copied = [files.copied_outputs(outputs / folder, corpus / folder) for folder in folders]
    if not copied or not all(copied):
        return False
    # The first release wrote no mark. There only an inexact result tells a copy from a right runtime.
    return files.is_marked_as_expected(copied[0][0]) or any(
        tensor.bound is not None
        for folder in folders
        for tensor in files.read_verdict(corpus / folder / files.VERDICT)
    )


def judge_check(entry: Mapping[str, Any], corpus: Path, outputs: Path, target: Target) -> Result:
    about = entry["about"]
    about = {
        **about,
        "backend": target.label,
        "invalid": about.get("invalid", entry.get("raises") is not None),
        "id": f"{entry['case_id']} {target.label} {about['direction']}",
    }
    seen = _observation(entry, corpus, outputs)
    if not needs_answer(seen):
        return unjudged(seen, about)
    result = judge(_answer(entry, corpus / entry["folder"], target), seen, about)
    return result.excused(BUILT_IN) if entry.get("builtin") else result


def _answer(entry: Mapping[str, Any], folder: Path, target: Target) -> Answer:
    program = Program(nodes=(), inputs={}, constants={}, outputs=(), valid=entry["raises"] is None)

    def stored(name: str, invalid: str) -> Answer:
        return Answer(program, {tensor.name: tensor for tensor in files.read_verdict(folder / name)}, invalid)

    others = enumerate(entry.get("readings", {}).items(), 1)
    readings = {words: partial(stored, files.other_verdict(n), invalid) for n, (words, invalid) in others}
    usual = stored(files.VERDICT, "" if program.valid or readings else "the case says so")
    demands = Demands(patterns=tuple(target.pick(entry["raises"] or {})))
    return replace(usual, undefined=entry["undefined"], readings=readings, demands=demands)


def _observation(entry: Mapping[str, Any], corpus: Path, outputs: Path) -> Observation:
    if "unsupported" in entry:
        return Observation(stopped=UNSUPPORTED, message=entry["unsupported"])
    folder = outputs / entry["folder"]
    seen = Observation(via=entry["via"], remarks=tuple(entry["remarks"]))
    if (status := folder / "status.txt").exists():
        word, *message = status.read_text("utf-8-sig", errors="replace").split(maxsplit=1) or [""]
        if (stopped := word.lower().rstrip(":")) not in _STOPS:
            return replace(
                seen, stopped=ERROR, message=f"{status} must begin with one of {', '.join(_STOPS)}"
            )
        return replace(seen, stopped=stopped, message="".join(message).strip() or stopped)
    if any(map(files.is_marked_as_expected, files.copied_outputs(folder, corpus / entry["folder"]))):
        message = f"{folder.name} is a copy of the corpus's, and still holds the expected outputs"
        return replace(seen, stopped=ERROR, message=message)
    try:
        values = files.read_outputs(folder, entry["outputs"])
    except (OSError, ValueError, TypeError, EOFError, DecodeError, BadZipFile) as error:
        return replace(seen, stopped=FAIL, message=f"what came back in {folder.name} cannot be read: {error}")
    if not values:
        return replace(seen, stopped=FAIL, message=f"nothing came back in {folder.name}")
    return replace(seen, samples=(Sample(values),))
