"""Results from the tensors and status files that a runtime sent back."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from google.protobuf.message import DecodeError

from opconform.casefile.model import BadFile, Problem
from opconform.corpus import files
from opconform.execution import REJECTED, Observation, Sample
from opconform.verdict.findings import Findings
from opconform.verdict.result import CRASH, ERROR, FAIL, PASS, TIMEOUT, UNSUPPORTED, Result
from opconform.verdict.trial import Target
from opconform.verdict.weak import weakness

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


def judge_check(entry: Mapping[str, Any], corpus: Path, outputs: Path, target: Target) -> Result:
    about = entry["about"]
    about = {
        **about,
        "backend": target.label,
        "id": f"{entry['case_id']} {target.label} {about['direction']}",
    }
    found = Findings()
    seen = _observation(entry, outputs)
    if seen.stopped not in ("", REJECTED):
        found.lines.append(seen.message)
        return found.result(about, seen.stopped, seen)
    if entry["raises"] is not None:
        found.judge_invalid_input(seen, target.pick(entry["raises"]))
    elif seen.stopped:
        found.judge_rejection(seen, entry["undefined"])
    else:
        for expected in files.read_verdict(corpus / entry["folder"] / files.VERDICT):
            found.judge_tensor(expected.name, seen.samples[0].values.get(expected.name), expected)
            found.open_elements += expected.open_count
            found.weak = found.weak or weakness(expected)
    return found.result(about, FAIL if found.lines else PASS, seen)


def _observation(entry: Mapping[str, Any], outputs: Path) -> Observation:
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
    try:
        values = files.read_outputs(folder, entry["outputs"])
    except (OSError, ValueError, TypeError, EOFError, DecodeError, BadZipFile) as error:
        return replace(seen, stopped=FAIL, message=f"what came back in {folder.name} cannot be read: {error}")
    if not values:
        return replace(seen, stopped=FAIL, message=f"nothing came back in {folder.name}")
    return replace(seen, samples=(Sample(0, 0, 0, values, {}),))
