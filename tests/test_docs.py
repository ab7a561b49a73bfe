import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


GENERATED = runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"]


@pytest.mark.parametrize("name", GENERATED)
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / "reference" / name).read_text("utf-8") == "\n".join(GENERATED[name]()), (
        "run docs/generate.py"
    )


def test_the_readme_counts_the_faults_that_the_findings_page_does():
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    counts = re.findall(
        r"^\| (?:onnxruntime|torch) \| (\d+) \| (\d+) ", "\n".join(GENERATED["findings.md"]()), re.M
    )
    (runtime, ordinary_runtime), (torch, ordinary_torch) = counts
    assert f"{runtime} faults in ONNX Runtime and {torch} in PyTorch" in readme
    assert f"{ordinary_runtime} and {ordinary_torch} of them" in readme
