import re
import runpy
import tomllib

import pytest

import opconform
from support.manual import FENCED, PAGES, ROOT


def links_of(page):
    """Each link within the repository, as a path from its root and an anchor."""
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", PAGES[page]))
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
        path = (ROOT / page).parent / target if target else ROOT / page
        yield path.resolve().relative_to(ROOT.resolve()).as_posix(), anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", PAGES[page]), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    links = list(links_of(page))
    assert [path for path, _ in links if not (ROOT / path).exists()] == []
    assert [f"{path}#{anchor}" for path, anchor in links if anchor and anchor not in anchors_of(path)] == []


def test_the_index_lists_every_page():
    listed = {path for path, _ in links_of("docs/README.md")}
    assert PAGES.keys() - listed == {"README.md", "CHANGELOG.md", "docs/README.md"}


def test_the_package_and_the_changelog_have_one_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    newest = re.search(r"^## (\d\S*)", PAGES["CHANGELOG.md"], re.M)[1]
    assert project["version"] == opconform.__version__ == newest


GENERATED = runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"]


@pytest.mark.parametrize("name", GENERATED)
def test_generated_pages_are_current(name):
    assert PAGES[f"docs/reference/{name}"] == "\n".join(GENERATED[name]()), "run docs/generate.py"


def test_the_readme_counts_the_faults_that_the_findings_page_does():
    readme = " ".join(PAGES["README.md"].split())
    counts = re.findall(
        r"^\| (?:onnxruntime|torch) \| (\d+) \| (\d+) ", "\n".join(GENERATED["findings.md"]()), re.M
    )
    (runtime, ordinary_runtime), (torch, ordinary_torch) = counts
    assert f"{runtime} faults in ONNX Runtime and {torch} in PyTorch" in readme
    assert f"{ordinary_runtime} and {ordinary_torch} of them" in readme
