"""The examples in the README and the manual. `support/manual.py` says how a block is read."""

import ast
import inspect
import re
import shutil
from pathlib import Path

import click
import numpy as np
import pytest
import yaml

import opconform
from opconform.cli import COMMANDS, main
from support import models
from support.manual import FENCED, PAGES, ROOT, Block, blocks_of, follow, is_shown

# Their blocks are parts of this repository's code, take minutes, or need the results of earlier runs.
NOT_FOLLOWED = {
    "docs/architecture.md",
    "docs/explanation/accuracy.md",
    "docs/explanation/benchmarks.md",
    "docs/how-to/report.md",
}
RUN_ELSEWHERE = {
    "docs/reference/cases.md": "tests/casefile/test_reference_page.py",
    'pip install ".[torch,onnxruntime]"': "the test of the wheel",
    "python3 dev.py": ".ci/run",
}


def steps_of(page):
    if page in NOT_FOLLOWED or page in RUN_ELSEWHERE:
        return []
    return [b for b in blocks_of(page) if not b.is_fragment and not b.text.startswith(tuple(RUN_ELSEWHERE))]


def a_model_and_a_runtime_that_fuses_wrongly():
    models.perceptron(layers=2, marked=1)
    Path(models.faulty_runtime(fused=True)).rename("my_backend.py")
    np.savez("sample.npz", x=np.linspace(-2, 2, 64).reshape(4, 16))


THE_READER_BRINGS = {
    "docs/how-to/models.md": a_model_and_a_runtime_that_fuses_wrongly,
    "docs/how-to/backends.md": lambda: shutil.copy(ROOT / "examples/remote/run_corpus.py", "."),
}


@pytest.mark.parametrize("page", [page for page in PAGES if steps_of(page)])
def test_a_page_works_from_its_first_line_to_its_last(page, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    pytest.importorskip("onnxruntime")
    monkeypatch.chdir(tmp_path)
    if page in THE_READER_BRINGS:
        THE_READER_BRINGS[page]()
    for block in steps_of(page):
        follow(block)


@pytest.mark.parametrize(
    "text, prints",
    [("raise SystemExit(1)", None), ("print('4 pass')", "5 pass"), ("print('FAIL', 0.5)", "FAIL 0.6")],
)
def test_an_example_that_fails_or_prints_something_else_is_noticed(text, prints, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError, match="and printed"):
        follow(Block("python", text, False, prints))


def test_only_what_is_marked_may_be_left_out_of_an_output():
    assert is_shown("a\nb\ngot 1.001", "...\ngot 1.0")
    assert not is_shown("a\nb\ngot 1.001", "got 1.0")


def test_the_readme_and_the_tutorial_have_no_fragment():
    assert not any(b.is_fragment for page in ("README.md", "docs/tutorial.md") for b in blocks_of(page))


def test_ci_runs_the_readmes_commands_for_developers():
    (block,) = (block for block in blocks_of("README.md") if block.text.startswith("python3 dev.py"))
    script = (ROOT / ".ci" / "run").read_text()
    assert [" ".join(words) in script for words in block.commands] == [True, True]


def options_of(name):
    command = main.get_command(click.Context(main), name)
    return {"--help", *(option for parameter in command.params for option in parameter.opts)}


def unknown_options(text):
    """Of each opconform command in `text`."""
    for name, rest in re.findall(r"(?:^|[ `])opconform ([a-z]+)([^`#\n]*)", text, re.M):
        used = set(re.findall(r" (--?[a-z][\w-]*)", rest))
        if used and name not in COMMANDS:
            yield name
        elif used:
            yield from used - options_of(name)


def unknown_names(source):
    """What is imported from opconform or called there, and the keywords that its functions are given."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module == "opconform":
            yield from (alias.name for alias in node.names if alias.name not in opconform.__all__)
        elif isinstance(node, ast.Call) and (called := ast.unparse(node.func)).startswith("opconform."):
            function = getattr(opconform, called.split(".")[1])
            yield from {each.arg for each in node.keywords} - inspect.signature(function).parameters.keys()


@pytest.mark.parametrize("page", PAGES)
def test_what_is_not_run_parses_and_names_what_exists(page):
    unknown = []
    for block in set(blocks_of(page)) - set(steps_of(page)):
        if block.language == "python":
            unknown += unknown_names(block.text)
        elif block.language == "yaml":
            assert yaml.safe_load(block.text)
        unknown += unknown_options(block.text)
    for code in re.findall(r"`([^`]+)`", FENCED.sub("", PAGES[page])):
        unknown += unknown_options(code)
    assert unknown == []


def test_every_option_that_the_prose_names_exists():
    plugin = (ROOT / "harness/opconform/pytest_plugin.py").read_text("utf-8")
    real = {"--junitxml", "--opconform-", *re.findall(r'"(--opconform-[\w-]+)"', plugin)}
    real.update(*map(options_of, COMMANDS))
    prose = "".join(text for page, text in PAGES.items() if page not in NOT_FOLLOWED)
    assert set(re.findall(r"`(?:pytest )?(--[\w-]+)", prose)) - real == set()
