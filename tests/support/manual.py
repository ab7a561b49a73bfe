"""Reads the manual's code blocks, and follows a page as its reader would, in the current folder.

| The block                                     | Is                                                     |
| starts with a comment such as `# name.py`     | saved as that file, or applied to it if it is a `diff` |
| any other `python`                            | run as a script                                        |
| `sh`                                          | run line by line                                       |
| `text`                                        | what the block before it prints; `...` is any text     |
| has `fragment` after its language             | not run, and only checked for its syntax and its names |
"""

import math
import multiprocessing
import os
import re
import runpy
import shlex
import sys
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md")))
}
FENCED = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```$", re.M | re.S)
DECIMAL = r"(-?\d+\.\d+(?:e[-+]\d+)?)"
# Each command is a fork of one process that has imported these, which takes longer than most examples do.
PRELOADED = [
    "pytest",
    "onnxruntime",
    "torch._dynamo",
    "opconform_torch.functions",
    "opconform.frontends.commands.run",
    "opconform.frontends.watch",
]


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    is_fragment: bool
    prints: str | None = None

    @property
    def file(self):
        named = re.match(r"# (\w+\.\w+)\n", self.text)
        return named and Path(named[1])

    @property
    def commands(self):
        lines = self.text.replace("\\\n", " ").splitlines()
        return [words for line in lines if (words := shlex.split(line, comments=True))]


def blocks_of(page):
    blocks = []
    for indent, info, text in FENCED.findall(PAGES[page]):
        text = re.sub(f"^{indent}", "", text, flags=re.M)
        if info == "text" and blocks:
            blocks[-1] = replace(blocks[-1], prints=text)
        else:
            blocks.append(Block(info.partition(" ")[0], text, info.endswith(" fragment")))
    return blocks


def is_shown(printed, shown):
    """Whether `shown` is all that was printed. Decimals may be 2% off, since processors round differently."""
    parts = re.split(DECIMAL, shown.strip())
    texts = [re.escape(part).replace(re.escape("..."), ".*?") for part in parts[::2]]
    found = re.fullmatch(DECIMAL.join(texts), printed.strip(), re.S)
    return bool(found) and all(
        math.isclose(float(a), float(b), rel_tol=0.02) for a, b in zip(found.groups(), parts[1::2])
    )


def _become(words, log):
    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.stdout.reconfigure(line_buffering=True)
    if words[0] == "python":
        sys.argv = words[1:]
        runpy.run_path(words[1], run_name="__main__")
    else:
        sys.argv = words
        runpy.run_module(words[0], run_name="__main__")


def _run(commands):
    """Their exit statuses, and all that they printed."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    log, statuses = Path("printed.log"), []
    log.write_text("")
    for words in commands:
        process = context.Process(target=_become, args=(words, log))
        process.start()
        process.join()
        statuses.append(process.exitcode)
    return statuses, log.read_text("utf-8")


def _apply(diff, file):
    old, new = ("".join(re.findall(rf"^\{sign}(.*\n)", diff, re.M)) for sign in "-+")
    text = file.read_text("utf-8")
    assert text.count(old) == 1, f"{file} does not have the lines that this removes:\n{diff}"
    file.write_text(text.replace(old, new), "utf-8")


def follow(block):
    if block.language == "diff":
        _apply(block.text, block.file)
    elif block.file:
        block.file.write_text(block.text, "utf-8")
    elif block.language == "python":
        Path("example.py").write_text(block.text, "utf-8")
        _check(block, *_run([["python", "example.py"]]))
    else:
        assert block.language == "sh", f"this is neither a file nor a command:\n{block.text}"
        _check(block, *_run(block.commands))


def _check(block, statuses, printed):
    story = f"{block.text}\nended with {statuses}, and printed:\n{printed}"
    shows_a_failure = "fail" in (block.prints or "").lower()
    assert set(statuses) <= ({0, 1} if shows_a_failure else {0}), story
    assert block.prints is None or is_shown(printed, block.prints), story
