"""The key `dynamic`: which rows of a matrix go through one compiled graph."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from opconform.casefile.case import Case, Dynamic
from opconform.casefile.text.item import Item
from opconform.common.graph import SymbolicShape

# Each row is run after all those before it.
MOST_CALLS = 64
_ABOUT_ONE_CALL = ("raises", "equivalent", "train", "aliases")


def linked(cases: Sequence[Case], item: Item, variables: Sequence[str]) -> list[Case]:
    """`cases`, each with the rows that come before it and differ from it only in the dynamic variables."""
    if not variables:
        raise item.mistake("it names variables of the matrix, and this case has none")
    names = [entry.one_of(variables, "matrix variable") for entry in item.several()]
    series = defaultdict(list)
    for case in cases:
        series[case.dtype, repr([value for name, value in case.params.items() if name not in names])].append(
            case
        )
    found: dict[Case, Dynamic] = {}
    for rows in series.values():
        _require_one_graph(rows, item)
        shapes = _symbolic_shapes(rows, names)
        found |= {row: Dynamic(tuple(names), shapes, tuple(rows[:place])) for place, row in enumerate(rows)}
    return [replace(case, dynamic=found[case]) for case in cases]


def _require_one_graph(rows: Sequence[Case], item: Item) -> None:
    first = rows[0]
    if len(rows) > MOST_CALLS:
        raise item.mistake(f"{len(rows):,} rows are past the limit of {MOST_CALLS} for one compiled graph")
    for row in rows:
        for key in (
            key for key in _ABOUT_ONE_CALL if getattr(row, key) or (key == "raises" and row.raises == {})
        ):
            raise item.mistake(f"it cannot go with {key}")
        if row.layouts:
            raise item.mistake("it cannot go with a layout")
        if _form(row) != _form(first):
            raise item.mistake(
                "its rows have different operators, attributes or outputs, which one graph cannot"
            )
        for name, spec in row.inputs.items():
            usual = first.inputs[name]
            if (spec.const or usual.const) and repr(spec) != repr(usual):
                raise item.mistake(f"{name} is const, so it cannot change from row to row")
            if (spec.dtype, len(spec.shape)) != (usual.dtype, len(usual.shape)):
                raise item.mistake(f"{name} must have one dtype and one number of axes in all its rows")


def _form(case: Case) -> str:
    gradients = case.backward and (case.backward.wrt, case.backward.sources)
    return repr((case.nodes, case.outputs, list(case.inputs), gradients, case.options))


def _symbolic_shapes(rows: Sequence[Case], variables: Sequence[str]) -> Mapping[str, SymbolicShape]:
    """Axes that are equally long in every row share a name, which is their variable's if they have one."""
    symbols = {repr(tuple(row.params.get(name) for row in rows)): name for name in variables}

    def axis(sizes: tuple[int, ...]) -> int | str:
        return sizes[0] if len(set(sizes)) == 1 else symbols.setdefault(repr(sizes), f"size.{len(symbols)}")

    return {
        name: tuple(map(axis, zip(*(row.inputs[name].shape for row in rows))))
        for name, spec in rows[0].inputs.items()
        if any(repr(row.inputs[name]) != repr(spec) for row in rows)
    }
