"""One case, from a template's fields with the variables filled in."""

from collections.abc import Iterator, Mapping
from typing import Any

from opconform import dtypes
from opconform.casefile.case import Case
from opconform.casefile.keys import demands
from opconform.casefile.keys.gradients import backward_fields, read_backward, read_train, upstream_input
from opconform.casefile.keys.nodes import Setting, default_opset, operator_items, operator_name, read_opset
from opconform.casefile.keys.wiring import Fields, Wiring, read_inputs, settled_inputs, wire, wire_equivalent
from opconform.casefile.templates.template import Template
from opconform.casefile.text.item import Item, Mistakes
from opconform.common.graph import FIRST_OPSETS

_NAME_DTYPES = ("inputs", "attrs", "graph", "equivalent")
# The keys that mean the same whatever the graph is.
_STANDALONE = {
    "raises": demands.read_raises,
    "lowered": demands.read_lowered,
    "options": demands.read_options,
    "seed": lambda item: item.integer(high=2**64),
    "note": lambda item: item.text().strip(),
    "weak": demands.read_reason,
    "tier": demands.read_tier,
}


def build(template: Template, fields: Fields, params: Mapping[str, Any], dtype: str) -> tuple[Case, Wiring]:
    """Raises a Mistake with all that can be told to be wrong."""
    found: dict[str, Any] = {}
    folder, mistakes = template.path.parent, Mistakes()
    for key, item in fields.items():
        if key in _STANDALONE:
            with mistakes:
                found[key] = _STANDALONE[key](item)
    valid = "raises" not in fields or found.get("raises", {}) is None
    inputs = fields.get("inputs") or Item({}, template.line, "inputs")
    differentiation = upstream = wiring = None
    with mistakes:
        differentiation = backward_fields(fields.get("backward"))
        upstream = upstream_input(differentiation)
    with mistakes:
        setting = Setting(_opset(fields, template.line, dtype), dtype, valid, "dtypes" in fields)
        wiring = wire(fields, inputs, setting, folder, _other_inputs(fields, upstream))
    if wiring is None:
        _check_without_a_graph(template, fields, inputs, dtype, mistakes)
    else:
        found |= _read_with_graph(template, fields, wiring, differentiation, upstream, mistakes)
    mistakes.check()
    assert wiring
    nodes, found["stated_tier"] = tuple(step.node for step in wiring.steps), found.pop("tier", "")
    place = template.file, template.name, params, wiring.setting.dtype, template.path, template.line
    return Case(*place, template.source, nodes, outputs=wiring.outputs, **found), wiring


def first_graph_operators(fields: Fields, line: int) -> list[Item]:
    if "op" in fields and "graph" in fields:
        raise fields["graph"].mistake("op and graph exclude each other")
    if "graph" in fields:
        if "attrs" in fields:
            raise fields["attrs"].mistake("in a graph, each node has its own attrs")
        return operator_items(fields["graph"])
    if "op" not in fields:
        raise Item(None, line).mistake("a case needs op or graph")
    return [fields["op"]]


def _opset(fields: Fields, line: int, dtype: str) -> int:
    items = first_graph_operators(fields, line)
    if "opset" in fields:
        return read_opset(fields["opset"])
    names = []
    for item in items + (operator_items(fields["equivalent"]) if "equivalent" in fields else []):
        with Mistakes():  # an unknown operator is reported with its node
            names.append(operator_name(item))
    written = [dtype, *(item.value for key, item in fields.items() if key in _NAME_DTYPES)]
    return max([default_opset(names), *(FIRST_OPSETS.get(each, 0) for each in _dtypes_in(written))])


def _dtypes_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _dtypes_in(part)
    elif isinstance(value, str) and (dtype := dtypes.canonical(value)):
        yield dtype


def _other_inputs(fields: Fields, upstream: Item | None) -> set[str]:
    """The names, in lower case, that `equivalent` and `upstream` take as inputs."""
    used = [upstream] if upstream else []
    if "equivalent" in fields:
        for node in fields["equivalent"].several():
            for key, names in node.entries().items():
                used += names.several() if key.lower() == "in" else []
    return {item.text().lower() for item in used}


def _check_without_a_graph(
    template: Template, fields: Fields, inputs: Item, dtype: str, mistakes: Mistakes
) -> None:
    """What can still be checked, so that mending the graph does not uncover more."""
    with mistakes:
        if isinstance(inputs.value, dict):
            read_inputs(inputs.entries(), template.path.parent, mistakes)
    with mistakes:
        if "tolerance" in fields:
            demands.read_tolerances(fields["tolerance"], dtype, Item.text)


def _read_with_graph(
    template: Template,
    fields: Fields,
    wiring: Wiring,
    differentiation: Fields | None,
    upstream: Item | None,
    mistakes: Mistakes,
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    folder, valid = template.path.parent, wiring.setting.valid
    if not valid:
        for key in ("expect", "equivalent", "train"):
            if key in fields:
                mistakes.add(fields[key].mistake("a case with raises has no results to check"))
    with mistakes:
        backward = found["backward"] = read_backward(differentiation, wiring, folder) if valid else None
        wrt = backward.wrt if backward else ()
        if backward and backward.order > 1:
            for key in ("train", "equivalent", "dynamic"):
                if key in fields:
                    raise fields[key].mistake("this does not go with second derivatives")
        if valid and "expect" in fields:
            with mistakes:
                found["expect"] = demands.read_expect(fields["expect"], wiring, wrt)
        if valid and "train" in fields:
            with mistakes:
                found["train"] = read_train(fields["train"], backward, wiring)
        if valid and "equivalent" in fields:
            wire_equivalent(wiring, fields["equivalent"], wrt)
            found["equivalent"] = tuple(step.node for step in wiring.equivalent)
    if "equivalent" in found or "equivalent" not in fields:
        with mistakes:
            found["inputs"] = settled_inputs(wiring, folder, [wiring.value(upstream)] if upstream else [])
    if "dtypes" not in fields and valid and wiring.setting.dtype not in wiring.types.values():
        # Every input states its dtype, so the default would be a false label.
        stated, taken = list(wiring.types.values()), wiring.steps[0].operator.dtypes
        wiring.setting = wiring.setting._replace(dtype=next((d for d in stated if d in taken), stated[0]))
    if "tolerance" in fields:
        with mistakes:
            found["tolerances"] = demands.read_tolerances(
                fields["tolerance"], wiring.setting.dtype, wiring.tensor
            )
    if "aliases" in fields:
        with mistakes:
            found["aliases"] = demands.read_aliases(fields["aliases"], wiring)
    if "may_modify" in fields:
        with mistakes:
            found["may_modify"] = tuple(filter(None, map(wiring.input, fields["may_modify"].several())))
    return found
