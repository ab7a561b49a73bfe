"""Backends that cases name, as in `lowered` and `options`, and that no backend answers to."""

import difflib
from collections.abc import Iterable, Iterator, Mapping

from opconform.casefile.case import BadFile, Case, Problem
from opconform.common.backend_name import BackendName
from opconform.common.suggest import did_you_mean
from opconform.runner import discovery

_SLIP = 0.8  # how alike two names are that differ by a letter or two


def check_named_backends(cases: Iterable[Case], running: Mapping[str, BackendName]) -> list[str]:
    """`running` is by label. Raises BadFile for a slip of the pen; returns warnings for other strangers.

    A stranger may be a backend that another run has, so it cannot be an error.
    """
    names = {name.base.lower() for name in running.values()} | {label.lower() for label in running}
    known = names | discovery.entry_points().keys()
    places = {(case.path, case.line, *named) for case in cases for named in _named(case)}
    slips, strangers = [], dict[str, str]()
    for path, line, key, text in sorted(places):
        base = BackendName.parse(text).base.lower()
        if text.lower() in names:
            continue
        if base in known:
            words = _of_options(text, running)
        else:
            words = f"no backend is called {base}{did_you_mean(base, sorted(known))}"
        if words and (base in known or _is_slip(base, known)):
            slips.append(Problem(path, line, f"{key}: {words}"))
        elif words:
            strangers.setdefault(
                base, f"{path}:{line}: `{key}` names {base}, which is neither installed nor running"
            )
    if slips:
        raise BadFile(slips)
    return list(strangers.values())


def _named(case: Case) -> Iterator[tuple[str, str]]:
    by_key = {"lowered": case.lowered, "options": case.options, "raises": case.raises or {}}
    yield from ((key, text) for key, texts in by_key.items() for text in texts)
    yield from (("tolerance", text) for rule in case.tolerances for text in rule.backends)


def _is_slip(name: str, known: Iterable[str]) -> bool:
    """`torch2` and `my-torch` are names of their own."""
    return any(other not in name for other in difflib.get_close_matches(name, known, n=1, cutoff=_SLIP))


def _of_options(text: str, running: Mapping[str, BackendName]) -> str:
    wanted = BackendName.parse(text)
    has = {
        key for name in running.values() if name.base.lower() == wanted.base.lower() for key in name.options
    }
    slips = (key for key in wanted.options if key not in has and _is_slip(key, has))
    return next((f"{wanted.base} has no option {key}{did_you_mean(key, has)}" for key in slips), "")
