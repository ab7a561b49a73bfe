"""What was written by a release, or against it, still works. Each folder is named after its commit.

Nothing in those folders is ever edited or written anew. `surface.txt` is what `surface.py` printed then.
"""

import json
import lzma
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.fuzzing import builtin_cases
from support.running import opconform_process, written

HERE = Path(__file__).parent
RUN = (
    "cases.yaml",
    "own_cases.yaml",
    "-b",
    "my_kernels.py",
    "-b",
    "my_adapter.py:opset=21",
    "--known",
    "known.yaml",
)


@pytest.fixture(autouse=True, params=[path.parent.name for path in HERE.glob("*/surface.txt")])
def release(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / request.param, tmp_path / "release"))


def succeeds(*arguments):
    process = opconform_process(*arguments)
    output, _ = process.communicate()
    assert process.returncode == 0, output


def assert_written_as(name):
    """Fields may be added. `used` may differ in its last digit from one processor to the next."""
    before = {result["id"]: result for result in json.loads(Path(name).read_text())["results"]}
    now = {result["id"]: result for result in written()["results"]}
    assert now.keys() == before.keys()
    for check, result in before.items():
        kept = {key: value for key, value in result.items() if key != "used"}
        assert {key: now[check].get(key) for key in kept} == kept


def test_every_public_name_argument_and_option_is_still_there():
    now = set(runpy.run_path(str(HERE / "surface.py"))["lines"]())
    assert set(Path("surface.txt").read_text().splitlines()) - now == set()


def test_every_built_in_check_keeps_its_id():
    now = {f"{case.id} {direction}" for case in builtin_cases() for direction in case.directions}
    assert set(lzma.decompress(Path("case_ids.txt.xz").read_bytes()).decode().splitlines()) - now == set()


def test_cases_kernels_an_adapter_and_known_failures_give_the_same_results():
    succeeds("run", *RUN, "--baseline", "results.json")
    assert_written_as("results.json")


def test_results_open_whole():
    succeeds("report", "results.json")
    assert_written_as("results.json")


def test_a_corpus_is_judged_as_before():
    succeeds("judge", "corpus", "outputs")
    assert_written_as("judged.json")


def test_a_program_prints_the_same():
    done = subprocess.run([sys.executable, "my_program.py"], capture_output=True, text=True)
    assert done.stdout == Path("my_program.txt").read_text(), done.stderr
