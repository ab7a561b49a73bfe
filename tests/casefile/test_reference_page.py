"""docs/reference/cases.md and the JSON Schema stay in step with the loader."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from opconform import dtypes
from opconform.casefile import limits
from opconform.casefile.keys import demands, gradients, inputs, nodes
from opconform.casefile.load import builtin_suite, case_files, load
from opconform.casefile.templates import template
from opconform.casefile.templates.matrix import DTYPE_GROUPS
from opconform.casefile.text.yaml_reader import parse, read_text
from opconform.common.layouts import LAYOUTS
from opconform.ops.core.validation import MAX_ELEMENTS
from support.manual import PAGES, ROOT, blocks_of

PAGE = PAGES["docs/reference/cases.md"]
EXAMPLES = [block.text for block in blocks_of("docs/reference/cases.md")]
SCHEMA = json.loads((ROOT / "docs" / "case.schema.json").read_text("utf-8"))
KEYS = {
    "case": template.CASE_KEYS,
    "inputKeys": inputs.INPUT_KEYS,
    "node": nodes.NODE_KEYS,
    "ruleKeys": demands.TOLERANCE_KEYS,
    "expected": demands.EXPECT_KEYS,
    "backward": gradients.BACKWARD_KEYS,
    "upstream": gradients.UPSTREAM_KEYS,
    "train": gradients.TRAIN_KEYS,
}


def schema_errors(text):
    errors = jsonschema.Draft7Validator(SCHEMA).iter_errors(parse(text, Path("t.yaml")))
    return [f"{error.json_path}: {error.message}" for error in errors]


@pytest.fixture
def examples(tmp_path):
    folder = tmp_path / "examples"
    folder.mkdir()
    np.save(folder / "weights.npy", np.arange(6.0).reshape(2, 3))
    for index, text in enumerate(EXAMPLES):
        (folder / f"example{index}.yaml").write_text(text, "utf-8")
    return folder


def test_every_example_loads_and_fits_the_schema(examples):
    assert len({case.file for case in load([examples])}) == len(EXAMPLES) > 10
    assert [error for text in EXAMPLES for error in schema_errors(text)] == []


def test_every_example_passes_on_numpy(examples, tmp_path):
    command = [sys.executable, "-c", "from opconform.cli import main; main()", "run", str(examples)]
    run = subprocess.run([*command, "-b", "numpy", "-j", "1"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    results = json.loads((tmp_path / "reports" / "results.json").read_text("utf-8"))["results"]
    assert {result["status"] for result in results} == {"pass"}
    assert len(results) == sum(len(case.directions) for case in load([examples]))


def test_every_key_has_an_example():
    shown = set(re.findall(r"(\w+):", "".join(EXAMPLES)))
    # `exact` is shown as a word, in the table of rules.
    assert {*template.FILE_KEYS, *(key for keys in KEYS.values() for key in keys)} - shown == {"exact"}


def test_the_page_states_every_limit():
    stated = PAGE.partition("## Limits")[2]
    numbers = {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}
    assert f"| {numbers.pop('MAX_BYTES') // 2**20} MiB" in stated
    assert [n for n in (*numbers.values(), MAX_ELEMENTS) if f"| {n:,} " not in stated] == []


def test_the_schema_has_the_loaders_keys_and_names():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    definitions = SCHEMA["definitions"]
    assert set(SCHEMA["properties"]) == set(template.FILE_KEYS)
    assert {name: set(definitions[name]["properties"]) for name in KEYS} == {n: set(KEYS[n]) for n in KEYS}
    for name in (*dtypes.EVERY, *dtypes.ALIASES, *DTYPE_GROUPS):
        assert schema_errors(f"dtypes: [{name}]") == []
    for layout in LAYOUTS:
        assert schema_errors(f"inputs: [{{layout: {layout}}}]") == []


@pytest.mark.parametrize(
    "text",
    ["opp: Add", "dtypes: [flaot32]", "inputs: {x: {normal: [1]}}", "inputs: {x: [-1]}", "cases: [{}]"],
)
def test_the_schema_rejects_mistakes(text):
    assert schema_errors(text)


def test_every_built_in_file_fits_the_schema():
    errors = {file.name: schema_errors(read_text(file)) for file in case_files(builtin_suite())}
    assert errors
    assert {name: found for name, found in errors.items() if found} == {}
