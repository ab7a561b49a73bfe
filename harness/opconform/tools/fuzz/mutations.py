"""Random changes to a case that keep its operators. Each returns None where it does not apply."""

import math
from collections.abc import Callable
from dataclasses import replace

from opconform import dtypes
from opconform.casefile.case import Backward, Case, Fill, Values
from opconform.casefile.keys.nodes import trimmed
from opconform.common.layouts import LAYOUTS
from opconform.tools.fuzz.dice import Dice
from opconform.tools.fuzz.seeds import Seeds, bare
from opconform.tools.shrink import edits

Mutation = Callable[[Case, Dice, Seeds], Case | None]


def _any_data(case: Case, dice: Dice) -> str | None:
    names = edits.data_inputs(case)
    return dice.choice(names) if names else None


def resize(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    if not (sizes := edits.sizes_of(case)):
        return None
    old, new = dice.choice(sizes), dice.size()
    return edits.resized(
        case, edits.multiples(case, old, new) if old > 1 and dice.chance(0.3) else {old: new}
    )


def resize_one_axis(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    if not case.inputs:
        return None
    name = dice.choice(list(case.inputs))
    if not (shape := list(case.inputs[name].shape)):
        return None
    shape[dice.randrange(len(shape))] = 1 if dice.chance(0.3) else dice.size()
    return edits.with_shapes(case, {name: shape})


def change_axes(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Add, drop or permute axes, in one input or in all of its rank."""
    if not (name := _any_data(case, dice)):
        return None
    rank = len(case.inputs[name].shape)
    order: list[int | None] = list(range(rank))
    if rank > 1 and dice.chance(0.3):
        dice.shuffle(order)
    elif rank > 5 or (rank and dice.chance(0.45)):
        del order[dice.randrange(rank)]
    else:
        order.insert(dice.randint(0, rank), None)
    added = dice.choice((1, 1, 2, 3, dice.size()))
    alike = [other for other, spec in case.inputs.items() if len(spec.shape) == rank > 1]
    alike = alike or [other for other in edits.data_inputs(case) if len(case.inputs[other].shape) == rank]
    shapes = {
        other: [added if axis is None else case.inputs[other].shape[axis] for axis in order]
        for other in (alike if dice.chance(0.6) else [name])
    }
    return edits.with_shapes(case, shapes)


def change_attributes(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Several at once, since faults hide in combinations."""
    places = [i for i, n in enumerate(case.nodes) if edits.operator_of(n).signature(n.opset).attributes]
    if not places:
        return None
    node = case.nodes[index := dice.choice(places)]
    operator = edits.operator_of(node)
    attributes = list(operator.signature(node.opset).attributes.values())
    for attribute in dice.sample(attributes, min(len(attributes), dice.randint(1, 3))):
        name = attribute.name
        if name in operator.choices:
            value = dice.choice(operator.choices[name])
        else:
            value = dice.attribute(
                attribute, node.attrs.get(name), [*seeds.attributes[node.op, name].values()]
            )
        if value is not None or not attribute.required:
            case = edits.with_attribute(case, index, name, value)
    return case


def change_entries(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Of a shape, a list of axes or the like."""
    names = [n for n, s in case.inputs.items() if s.values.kind == "values" and edits.is_structural(case, n)]
    if not names:
        return None
    spec = case.inputs[name := dice.choice(names)]
    entries, shape = list(spec.values.arguments), spec.shape
    if shape == (len(entries),) and dice.chance(0.3):
        place = dice.randint(0, len(entries))
        entries[place : place + dice.randint(0, 1)] = [dice.near(place)] * dice.randint(0, 1)
        shape = (len(entries),)
    elif dice.chance(0.15):
        dice.shuffle(entries)
    elif entries:
        place = dice.randrange(len(entries))
        entries[place] = dice.near(entries[place])
    return edits.with_input(case, name, shape=shape, values=Values("values", tuple(entries)))


def change_optional_input(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Drop it, or add it as another case of the operator has it. A variadic input is given once more."""
    node = case.nodes[index := dice.randrange(len(case.nodes))]
    ports = edits.operator_of(node).signature(node.opset).inputs
    places = [place for place, port in enumerate(ports) if port.optional or port.variadic]
    if not places or node.op not in seeds.single:
        return None
    place = dice.choice(places)
    if ports[place].variadic and (len(node.inputs) == len(ports) or dice.chance(0.6)):
        return edits.with_operand(case, index, len(node.inputs), dice.choice(node.inputs))
    if any(node.inputs[place : place + 1]):
        return edits.with_operand(case, index, place, "")
    donors = [each for each in seeds.single[node.op] if any(each[0].nodes[0].inputs[place : place + 1])]
    if not donors:
        spec = case.inputs.get(dice.choice(node.inputs))
    else:
        donor = bare(dice.choice(donors)[0])
        if first := case.inputs.get(node.inputs[0]):
            donor = edits.resized(donor, dict(zip(next(iter(donor.inputs.values())).shape, first.shape)))
        spec = edits.retyped(donor, case.dtype).inputs[donor.nodes[0].inputs[place]]
    if spec is None:
        return None
    name = edits.fresh_name(case, "x")
    return edits.with_operand(replace(case, inputs={**case.inputs, name: spec}), index, place, name)


def change_outputs(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Check another value too, be it an optional output or an intermediate; or stop checking one."""
    node = case.nodes[index := dice.randrange(len(case.nodes))]
    ports = edits.operator_of(node).signature(node.opset).outputs
    outputs = [*node.outputs, *[""] * (len(ports) - len(node.outputs))]
    place = dice.randrange(len(outputs))
    name = outputs[place] = outputs[place] or edits.fresh_name(case, "y")
    if name in case.outputs:
        others = tuple(other for other in case.outputs if other != name)
        return edits.pruned(replace(case, outputs=others)) if others else None
    return replace(edits.with_node(case, index, outputs=trimmed(outputs)), outputs=(*case.outputs, name))


def change_opset(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    return edits.with_opset(case, dice.choice(edits.operator_of(dice.choice(case.nodes)).opsets))


def change_dtype(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Of the case, or of one input that may have its own."""
    if not case.inputs:
        return None
    name = dice.choice(list(case.inputs))
    dtype = dice.choice(edits.first_use(case, name)[1].dtypes)
    if case.inputs[name].dtype == case.dtype and not edits.is_structural(case, name):
        return edits.retyped(case, dtype)
    return replace(case, inputs={**case.inputs, name: edits.converted(case, name, dtype)})


def change_values(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    if not (name := _any_data(case, dice)):
        return None
    values = dice.values(case.inputs[name].dtype, edits.ordinary_values(case, name))
    return edits.with_input(case, name, values=values)


def mask_block(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """A prefix, a suffix or a block of the last axes."""
    name = _any_data(case, dice)
    if not name or not (spec := case.inputs[name]).shape or not dtypes.is_float(spec.dtype):
        return None
    bounds = [
        sorted(dice.choices((0, size, dice.randint(0, size)), k=2))
        for size in spec.shape[-dice.randint(1, 2) :]
    ]
    starts, stops = zip(*bounds)
    fill = Fill(dice.choice((-math.inf, -math.inf, -60000.0, 0.0)), starts, stops)
    return edits.with_input(case, name, values=replace(spec.values, fills=(fill,)))


def stretch(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """One size past what a launch grid or a 16-bit index holds, and the others small."""
    if not (sizes := edits.sizes_of(case)):
        return None
    small = {size: min(size, 2) for size in sizes}
    return edits.resized(case, small | {dice.choice(sizes): 65536 + dice.randint(1, 3)})


def change_layout(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    if case.backward and not isinstance(case.backward.upstream, str) and dice.chance(0.3):
        return replace(case, backward=replace(case.backward, layout=dice.choice([*LAYOUTS])))
    if not (name := _any_data(case, dice)):
        return None
    possible = [layout for layout, rank in LAYOUTS.items() if len(case.inputs[name].shape) >= rank]
    return edits.with_input(case, name, layout=dice.choice([*possible, None]))


def change_const(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    if not case.inputs:
        return None
    name = dice.choice(list(case.inputs))
    return edits.pruned(edits.with_input(case, name, const=not case.inputs[name].const))


def change_backward(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Kernels often have a path of their own for when only some gradients are wanted."""
    wrt = [name for name in edits.data_inputs(case) if dice.chance(0.5)]
    sources = [name for name in case.outputs if dice.chance(0.5)]
    upstream = dice.choice((edits.ALL_GRADIENTS.upstream, Values("values", (1,)), Values("randint", (-1, 2))))
    return edits.pruned(replace(case, backward=Backward(tuple(wrt), tuple(sources), upstream)))


WEIGHTS: dict[Mutation, float] = {
    resize: 6,
    resize_one_axis: 3,
    change_axes: 2.5,
    change_attributes: 6,
    change_entries: 4,
    change_optional_input: 1.5,
    change_outputs: 1.5,
    change_opset: 0.7,
    change_dtype: 1.5,
    change_values: 5,
    mask_block: 0.7,
    stretch: 0.15,
    change_layout: 1.2,
    change_const: 1.2,
    change_backward: 0.7,
}
