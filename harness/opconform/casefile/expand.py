"""A template to its cases: one for each matrix row and dtype."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from opconform import dtypes, ops
from opconform.casefile.case import Case
from opconform.casefile.keys.build import build, first_graph_operators
from opconform.casefile.keys.dynamic import linked
from opconform.casefile.keys.inference import sensible
from opconform.casefile.keys.nodes import operator_name
from opconform.casefile.keys.wiring import Wiring
from opconform.casefile.templates.matrix import read_dtypes
from opconform.casefile.templates.template import Template
from opconform.casefile.templates.variables import plain
from opconform.casefile.text.item import Item, Mistake, Mistakes
from opconform.casefile.text.yaml_writer import flow

MOST_FAILURES = 50  # after which a matrix's other rows would only repeat them
MOST_PER_LINE = 5

Failure = tuple[Mistake, Mapping[str, Any]]  # and the row that it came from


def expand(template: Template, wanted: Collection[str] = ()) -> list[Case]:
    """Given `wanted`, operators' names in lower case, only the cases with a node of one of them."""
    cases: list[Case] = []
    failures: list[Failure] = []
    runs = defaultdict[str, list[object]](list)
    choice: list[str] | None = None
    choice_varies = any(key in template.fillers for key in ("op", "graph", "dtypes"))
    selected = False
    for index, cells in enumerate(template.matrix.rows()):
        params = {name: plain(cell.value) for name, cell in cells.items()}
        if index == 0 or choice_varies:
            mistakes = Mistakes()
            choice = _dtypes_to_run(template, cells, wanted, mistakes)
            if mistakes:
                failures.append((Mistake(*mistakes), params))
        if choice is None and not choice_varies:
            break
        selected = selected or choice is not None
        for dtype in choice or ():
            try:
                fields = template.filled(template.row(cells, dtype))
                case, wiring = build(template, fields, params, dtype)
                _check_taken(wiring, fields)
            except Mistake as mistake:
                failures.append((mistake, params | {"dtype": dtype}))
                continue
            cases.append(case)
            if len(choice or ()) > 1:
                runs[dtype].append(_what_runs(case, wiring))
        if len(failures) >= MOST_FAILURES:
            break
    if failures:
        raise Mistake(*_merged(failures, len(failures) + len(cases)))
    if selected and not cases:
        raise template.fields["dtypes"].mistake("the operator takes none of these")
    _check_dtypes_differ(template, runs)
    if cases and "dynamic" in template.fields and template.fields["dynamic"].several():
        return linked(cases, template.fields["dynamic"], template.matrix.names)
    return cases


def _dtypes_to_run(
    template: Template, cells: Mapping[str, Item], wanted: Collection[str], mistakes: Mistakes
) -> list[str] | None:
    """None if the row is not wanted. What is wrong with its operators is left for `build` to report."""
    taken: tuple[str, ...] = dtypes.FLOATS
    fields = {}
    with mistakes:
        fields = template.filled(template.row(cells, "float32"), ("op", "graph", "dtypes"))
    with Mistakes():
        items = first_graph_operators(fields, template.line)
        if wanted and items and not any(item.text().strip().lower() in wanted for item in items):
            return None
        offered = [ops.lookup(operator_name(item)).dtypes for item in items] or [taken]
        taken = next((some for some in offered if len(some) > 1), offered[0])
    with mistakes:
        if "dtypes" in fields:
            return read_dtypes(fields["dtypes"], taken)
    return [sensible(taken)]


def _check_taken(wiring: Wiring, fields: Mapping[str, Item]) -> None:
    """Inputs with fixed dtypes would otherwise let `And` run as float32."""
    dtype, operator = wiring.setting.dtype, wiring.steps[0].operator
    if wiring.setting.valid and dtype not in operator.dtypes and dtype not in wiring.types.values():
        raise fields["dtypes"].mistake(f"{operator.name} takes {', '.join(operator.dtypes)}, not {dtype}")


def _what_runs(case: Case, wiring: Wiring) -> object:
    codes = [value for node in case.nodes for value in node.attrs.values() if type(value) is int]
    return (*wiring.types.values(), *codes)


def _check_dtypes_differ(template: Template, runs: Mapping[str, Sequence[object]]) -> None:
    seen: dict[object, str] = {}
    for dtype, run in runs.items():
        if (other := seen.setdefault(tuple(run), dtype)) != dtype:
            message = f"{other} and {dtype} would run the same: no tensor takes its dtype from the case"
            raise template.fields["dtypes"].mistake(message)


def _merged(failures: Sequence[Failure], tried: int) -> list[tuple[int, str]]:
    """Each mistake once, with the first row that has it unless all do."""
    counts = Counter(found for mistake, _ in failures for found in set(mistake.args))
    merged, per_line = {}, Counter[int]()
    for position, (mistake, row) in enumerate(failures):
        for found in mistake.args:
            line, message = found
            if found not in merged and (position == 0 or per_line[line] < MOST_PER_LINE):
                per_line[line] += 1
                everywhere = counts[found] >= tried or "dtype" not in row
                merged[found] = found if everywhere else (line, f"{message} (for {flow(row)[1:-1][:120]})")
    return list(merged.values())
