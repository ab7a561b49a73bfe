"""Case files to cases. Loading is static: it reads no tensor and evaluates no operator."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from opconform.casefile.case import BadFile, Case, Problem
from opconform.casefile.expand import expand
from opconform.casefile.files import builtin_suite, case_files, named_files
from opconform.casefile.garbage import uncollected
from opconform.casefile.limits import MAX_CASES, MAX_EXPANDED, MAX_MISTAKES
from opconform.casefile.templates.matrix import Overrides
from opconform.casefile.templates.template import Template, read_templates
from opconform.casefile.text.item import Mistake, Mistakes
from opconform.casefile.text.yaml_reader import parse, read_text
from opconform.casefile.text.yaml_writer import dump
from opconform.common.suggest import did_you_mean, spelled

__all__ = ["builtin_suite", "case_files", "load", "load_mapping", "load_parsed", "load_text"]

_SET = Path("--set")


@uncollected()
def load(
    paths: Sequence[Path],
    *,
    ops: Collection[str] = (),
    overrides: Mapping[str, Sequence[str]] = {},
    is_wanted: Callable[[str, str], bool] = lambda file, text: True,
) -> list[Case]:
    """The cases in files, folders and `builtin`. Raises BadFile with every problem of every file.

    `ops` keeps the cases with a node of one of those operators. `overrides` replaces the values of matrix
    variables, each given as YAML text. `is_wanted` is asked of each file's name and text before it is parsed.
    """
    values = {name: [parse(text, _SET) for text in texts] for name, texts in overrides.items()}
    if empty := [name for name in values if not values[name]]:
        raise BadFile([Problem(_SET, 0, f"{name} is given no values") for name in empty])
    wanted = {name.lower() for name in ops}
    # A name may also be put together from a variable, as in `Reduce$kind`.
    mention = re.compile("|".join([r"\$(?<=\w\$)", *(rf"{re.escape(name)}\b" for name in wanted)]))
    search = wanted and not mention.search(str(values).lower())
    problems: list[Problem] = []
    templates: list[Template] = []
    for path, file in named_files(paths, problems).items():
        try:
            text = read_text(path)
        except BadFile as bad:
            problems += bad.problems
            continue
        if (not search or mention.search(text.lower())) and is_wanted(file, text):
            templates += _templates(text, path, file, values, problems)
    cases = _cases(templates, wanted, problems)
    variables = {name for case in cases for name in case.params} if values else set()
    if unused := [name for name in values if not any(spelled(name, [other]) for other in variables)]:
        message = "no selected case has a matrix variable {}{}"
        raise BadFile(
            [Problem(_SET, 0, message.format(n, did_you_mean(n, sorted(variables)))) for n in unused]
        )
    return cases


def load_text(text: str, path: Path, file: str) -> list[Case]:
    """As if `text` were in the file at `path`, whose path within its suite is `file`."""
    problems: list[Problem] = []
    return _cases(_templates(text, path, file, {}, problems), (), problems)


def load_parsed(document: Any, path: Path, file: str) -> list[Case]:
    """The cases of a mapping that was read as part of the file at `path`, whose lines the problems name."""
    problems: list[Problem] = []
    return _cases(_templates(dump(document), path, file, {}, problems, document), (), problems)


def load_mapping(document: Mapping[str, Any], file: str) -> list[Case]:
    """As if `document` had been written to `file`. Each case's `source` is YAML that loads as the same."""
    return load_text(dump(document), Path(file), file)


def _templates(
    text: str, path: Path, file: str, overrides: Overrides, problems: list[Problem], parsed: Any = None
) -> list[Template]:
    templates, mistakes = [], Mistakes()
    try:
        templates = read_templates(
            parsed or parse(text, path, problems), text, path, file, overrides, mistakes
        )
    except BadFile as bad:
        problems += bad.problems
    except Mistake as mistake:
        mistakes += mistake.args
    problems += (Problem(path, *mistake) for mistake in mistakes)
    return templates


def _cases(templates: Sequence[Template], wanted: Collection[str], problems: list[Problem]) -> list[Case]:
    if too_much := _past_limits(templates):
        raise _report([*problems, too_much])
    cases: dict[str, Case] = {}
    counts = Counter(problem.path for problem in problems)
    for template in templates:
        if counts[template.path] > MAX_MISTAKES:
            continue
        try:
            for case in expand(template, wanted):
                other = cases.setdefault(case.id, case)
                # A name that one file repeats has been reported already.
                if other is not case and (other.path != case.path or not counts[case.path]):
                    raise Mistake((case.line, f"duplicate id {case.id}, first at {other.path}:{other.line}"))
        except Mistake as mistake:
            problems += (Problem(template.path, line or template.line, text) for line, text in mistake.args)
            counts[template.path] += len(mistake.args)
    if problems:
        raise _report(problems)
    return list(cases.values())


def _past_limits(templates: Iterable[Template]) -> Problem | None:
    cases = values = 0
    for template in templates:
        cases += template.size
        values += template.size * template.weight
        if cases > MAX_CASES or values > MAX_EXPANDED:
            limit = (
                f"{MAX_CASES:,} cases" if cases > MAX_CASES else f"{MAX_EXPANDED:,} values in all its cases"
            )
            return Problem(
                template.path, template.line, f"with this case the run is past the limit of {limit}"
            )
    return None


def _report(problems: Iterable[Problem]) -> BadFile:
    """By file and line."""
    kept: list[Problem] = []
    ordered = sorted(dict.fromkeys(problems), key=lambda problem: (problem.path, problem.line))
    for path, group in itertools.groupby(ordered, lambda problem: problem.path):
        found = list(group)
        kept += found[:MAX_MISTAKES]
        if len(found) > MAX_MISTAKES:
            kept.append(Problem(path, 0, f"only its first {MAX_MISTAKES} mistakes are shown"))
    return BadFile(kept)
