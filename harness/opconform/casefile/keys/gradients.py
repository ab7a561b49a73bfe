"""The keys `backward` and `train`: which gradients a case checks."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from opconform import dtypes
from opconform.casefile.case import Backward, Train, Values
from opconform.casefile.keys.inputs import read_layout, stored_shape
from opconform.casefile.keys.values import VALUES_KEYS, default_values, read_values
from opconform.casefile.keys.wiring import Wiring, gradient_of
from opconform.casefile.limits import MAX_STEPS
from opconform.casefile.text.item import Item, required

BACKWARD_KEYS = ("wrt", "from", "upstream", "order")
UPSTREAM_KEYS = (*VALUES_KEYS, "layout", "input")
TRAIN_KEYS = ("steps", "lr", "update")


def backward_fields(item: Item | None) -> Mapping[str, Item] | None:
    """None if the backward pass is switched off."""
    if item is None:
        return {}
    if isinstance(item.value, dict):
        return item.fields(BACKWARD_KEYS)
    if isinstance(item.value, list):
        raise item.expected("false, or a mapping of wrt, from, upstream and order")
    return {} if item.flag() else None


def upstream_input(fields: Mapping[str, Item] | None) -> Item | None:
    return fields["upstream"].fields(UPSTREAM_KEYS).get("input") if fields and "upstream" in fields else None


def read_backward(fields: Mapping[str, Item] | None, wiring: Wiring, folder: Path) -> Backward | None:
    """None if nothing can be differentiated. Absent values and integers are left out of `wrt`."""
    if fields is None:
        if wiring.gradients:
            raise wiring.gradients[0].mistake("a gradient is listed, but backward is false")
        return None
    named = {wiring.value(entry, gradient_of(entry)): entry for entry in wiring.gradients}
    if "wrt" in fields:
        named = {wiring.value(entry): entry for entry in fields["wrt"].several()} | named
    chosen = {wiring.value(entry): entry for entry in fields["from"].several()} if "from" in fields else {}
    for name, entry in chosen.items():
        if name not in wiring.outputs:
            raise entry.mistake(f"{name} is not among the outputs that the case checks")

    edges = _edges(wiring)
    floats = [name for name in chosen or wiring.outputs if wiring.types[name] in dtypes.FLOATS]
    reaching = _closure(floats, [(results, operands) for operands, results in reversed(edges)])
    constants = {name for name, written in wiring.written.items() if written.const}
    strict = wiring.setting.dtype in dtypes.FLOATS and bool(floats)
    for name, entry in named.items():
        if name in constants:
            raise entry.mistake(f"{name} is const, so it has no gradient")
        if strict and name not in reaching and name not in wiring.absent:
            raise entry.mistake(f"no gradient passes from {', '.join(floats)} to {name}")
    candidates = dict.fromkeys([*(() if "wrt" in fields else wiring.written), *named])
    wrt = tuple(
        name for name in candidates if name in reaching - constants and wiring.types[name] in dtypes.FLOATS
    )
    if not wrt:
        return None
    reached = _closure(wrt, edges)
    for name, entry in chosen.items():
        if strict and name not in reached:
            raise entry.mistake(f"no gradient passes from {name} to {', '.join(wrt)}")
    sources = tuple(name for name in floats if name in reached)
    order = fields["order"].integer(1, 2) if "order" in fields else 1
    if "upstream" not in fields:
        return Backward(wrt, sources, order=order)
    layout = fields["upstream"].fields(UPSTREAM_KEYS).get("layout")
    upstream = _upstream(fields["upstream"], sources, wiring, folder)
    return Backward(wrt, sources, upstream, read_layout(layout) if layout else None, order)


Edges = Sequence[tuple[list[str], list[str]]]


def _edges(wiring: Wiring) -> Edges:
    """For each node, the inputs and the outputs that a gradient passes between."""

    def floats(names: Sequence[str]) -> list[tuple[int, str]]:
        return [(i, name) for i, name in enumerate(names) if name and dtypes.is_float(wiring.types[name])]

    return [
        (
            [name for index, name in floats(node.inputs) if operator.differentiates_input(index)],
            [name for index, name in floats(node.outputs) if operator.differentiates_output(index)],
        )
        for node, operator, _ in wiring.steps
    ]


def _closure(start: Iterable[str], edges: Edges) -> set[str]:
    found = set(start)
    for here, there in edges:
        if not found.isdisjoint(here):
            found.update(there)
    return found


def _upstream(item: Item, sources: Sequence[str], wiring: Wiring, folder: Path) -> Values | str:
    fields, dtype = item.fields(UPSTREAM_KEYS), wiring.types[sources[0]]
    if "input" not in fields:
        if "file" in fields and 0 in stored_shape(fields["file"], folder):
            raise item.mistake("the file holds no values")
        values = read_values(fields, dtype, default_values(dtype), folder)
        if values.arguments == ():
            raise item.mistake("there are no values")
        return values
    if len(fields) > 1:
        raise item.mistake("input excludes the other keys")
    name = wiring.input(fields["input"])
    if name is None:
        raise fields["input"].mistake("that input is absent")
    own = wiring.types.setdefault(name, dtype)
    for source in sources:
        if wiring.types[source] != own:
            raise fields["input"].mistake(f"{name} is {own}, but {source} is {wiring.types[source]}")
    return name


def read_train(item: Item, backward: Backward | None, wiring: Wiring) -> Train:
    fields = item.fields(TRAIN_KEYS)
    steps, lr = required(fields, "steps", item).integer(1, MAX_STEPS), required(fields, "lr", item).size()
    if backward is None:
        raise item.mistake("training needs a backward pass, and this case has none")
    update: dict[str, None] = {}
    for entry in required(fields, "update", item).several():
        if name := wiring.input(entry):
            if name not in backward.wrt:
                raise entry.mistake(f"{name} is not among the inputs that the case differentiates")
            update[name] = None
    if not update:
        raise fields["update"].mistake("there is nothing to update")
    return Train(steps, lr, tuple(update))
