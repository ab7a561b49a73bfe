"""The entries that come with the adapters are complete, are true, and hide no gross fault."""

import functools
import importlib.metadata
import os
import runpy
from pathlib import Path

import pytest

from opconform.check.results import about
from opconform.common.result import NUMERIC, Result
from opconform.known.marking import WITNESS_SEED, witness_directions
from opconform.known.marking import testimony as weighed
from opconform.known.reading import read_known
from opconform.runner.discovery import bundled
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck, Selection, _sample
from opconform.runner.settings import Settings
from support.fuzzing import builtin_cases

FOLDERS = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "generate.py"))["known_folders"]()
PACKAGES = {
    "paddle": "paddlepaddle",
    "onnx-reference": "onnx",
    "opencv": "opencv-python-headless",
    "onnxruntime-training": "onnxruntime-training-cpu",
}

# The adapter itself, with every result spoilt. Where that changes nothing there is no fault to notice.
SPOILT = """
import dataclasses, pkgutil
import numpy as np
from opconform import Unsupported, dtypes

FAULTS = {{
    "nan": lambda y: np.full_like(y, np.nan) if dtypes.is_float(dtypes.name_of(y)) else y,
    "tripled": lambda y: dtypes.convert(dtypes.widest(y) * 3, dtypes.name_of(y)),
    "shape": lambda y: y[None],
}}
fault = FAULTS[os.environ["PLANTED"]]


class backend(pkgutil.resolve_name({adapter!r})):
    name = {name!r}

    def compile(self, program):
        compiled = super().compile(program)
        run = compiled.run

        def spoilt(inputs):
            outcome = run(inputs)
            right = {{name: np.asarray(y) for name, y in outcome.values.items()}}
            values = {{name: fault(y) for name, y in right.items()}}
            judged = [name for name in right if name.startswith("grad(") or not program.wrt]
            if all(same(values[name], right[name]) for name in judged):
                raise Unsupported("the fault changes nothing")
            return dataclasses.replace(outcome, values=values)

        compiled.run = spoilt
        return compiled


def same(a, b):
    return np.array_equal(dtypes.widest(a), dtypes.widest(b), equal_nan=True)
"""


def installed(name):
    if name == "torch-compile":
        return bool(os.environ.get("OPCONFORM_TEST_INDUCTOR"))
    return any(importlib.metadata.distributions(name=PACKAGES.get(name, name)))


each_adapter = pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=pytest.mark.skipif(not installed(n), reason="not installed")) for n in FOLDERS],
)


@functools.cache
def checks_on(label):
    checks = Selection().checks(builtin_cases(), [label])
    return [(check, Result(**about(check.case, label, check.direction), status="")) for check in checks]


@pytest.mark.parametrize("name", FOLDERS)
def test_every_entry_has_a_kind_a_symptom_and_a_literal_witness(name):
    for entry in read_known([FOLDERS[name]]):
        assert entry.kind and entry.example and entry.witness, entry.reason
        for selector in entry.selectors:
            assert selector.signs.symptoms, entry.reason
            needs_ceiling = {"wrong", "imprecise"} & set(selector.signs.symptoms)
            assert not needs_ceiling or selector.signs.max_error is not None, entry.reason
        drawn = [spec for spec in entry.witness().inputs.values() if spec.values.kind != "values"]
        assert all(0 in spec.shape for spec in drawn), entry.reason


@each_adapter
def test_every_witness_shows_its_cause(name):
    with Runner([name], Settings(jobs=1)) as runner:
        for entry in dict(runner.known(runner.info(name).label).selectors):
            if "timeout" not in entry.statuses and entry.lists(runner.info(name).version):
                checks = [
                    PlannedCheck(entry.witness(), name, way, WITNESS_SEED)
                    for way in witness_directions(entry)
                ]
                results = list(runner.run(checks))
                assert {result.status for result in results} != {"unsupported"}, entry.reason
                assert weighed(entry, results).objection == "", entry.reason


@each_adapter
@pytest.mark.parametrize("fault", ["nan", "tripled", "shape"])
def test_a_gross_fault_is_not_taken_for_a_known_one(name, fault, monkeypatch):
    monkeypatch.setenv("PLANTED", fault)
    Path("spoilt.py").write_text("import os" + SPOILT.format(adapter=bundled()[name], name=name))
    with Runner(["spoilt.py"], Settings(jobs=1)) as runner:
        chosen, info = {}, runner.info("spoilt.py")
        selectors = runner.known(info.label).selectors
        if not any(entry.lists(info.version) for entry, _ in selectors if "*" not in entry.versions):
            pytest.skip(f"no witness is run on version {info.version}")
        for entry, selector in selectors:
            # Any value at all can come from memory that was never written.
            if set(selector.signs.symptoms) <= set(NUMERIC) and "uninitialised" not in entry.reason:
                named = [
                    check for check, its in checks_on(name) if selector.names(its) and entry.shared.names(its)
                ]
                assert named, f"no check is named by: {entry.reason}"
                chosen |= dict.fromkeys(_sample(named, 3)[:12])
        results = [result for result in runner.run(chosen) if result.symptom not in ("", "rejected", "crash")]
    assert results
    assert not "\n".join(result.id for result in results if result.known)
