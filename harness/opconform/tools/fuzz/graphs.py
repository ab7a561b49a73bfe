"""Growing and rewiring graphs, with the constants and repeated operands that provoke optimisers."""

from dataclasses import replace

from opconform import dtypes
from opconform.casefile.case import Case, Input
from opconform.tools.fuzz.dice import Dice
from opconform.tools.fuzz.mutations import Mutation
from opconform.tools.fuzz.seeds import Seeds
from opconform.tools.shrink import edits
from opconform.tools.shrink.oracle import Evaluated

MOST_NODES = 5


def graft_point(seen: Evaluated, dice: Dice) -> str:
    """The value that a new node is to take: mostly an output."""
    case = seen.case
    inside = [*edits.data_inputs(case), *edits.produced(case)]
    return dice.choice(case.outputs if dice.chance(0.55) else inside)


def graft(seen: Evaluated, value: str, donor: Case, dice: Dice) -> Case | None:
    """Add `donor`'s one node, fitted to take `value`. Those that took `value` mostly take its result now."""
    case, array = seen.case, seen.values[value]
    dtype, opset = dtypes.name_of(array), case.nodes[0].opset
    sockets = [n for n in edits.data_inputs(donor) if dtype in edits.first_use(donor, n)[1].dtypes]
    if not sockets or opset not in edits.operator_of(donor.nodes[0]).opsets:
        return None
    socket = sockets[0] if dice.chance(0.7) else dice.choice(sockets)
    donor = edits.retyped(replace(donor, dtype=donor.inputs[socket].dtype), dtype)
    donor = edits.resized(donor, dict(zip(donor.inputs[socket].shape[::-1], array.shape[::-1])))

    names = {socket: value}
    elementwise = edits.operator_of(donor.nodes[0]).broadcasts
    for name, spec in donor.inputs.items():
        if name == socket:
            continue
        if spec.dtype == dtype and name in sockets and (elementwise or spec.shape == array.shape):
            twins = [n for n in _before(seen.case, value) if seen.values[n].dtype == array.dtype]
            if dice.chance(0.25):
                names[name] = dice.choice(twins)
                continue
            spec = _operand(spec, array.shape, dice)
        names[name] = edits.fresh_name(case, "c")
        case = replace(case, inputs={**case.inputs, names[name]: replace(spec, const=dice.chance(0.8))})
    stem = edits.fresh_name(case, "t")
    names |= {name: f"{stem}_{n}" if n else stem for n, name in enumerate(edits.produced(donor))}
    node = replace(edits.renamed(donor, names).nodes[0], opset=opset)
    result = names[donor.outputs[0]]

    place = next((i + 1 for i, each in enumerate(case.nodes) if value in each.outputs), 0)
    later = replace(case, nodes=case.nodes[place:])
    if any(value in each.inputs for each in later.nodes) and dice.chance(0.8):
        later, outputs = edits.renamed(later, {value: result}), case.outputs
    else:
        outputs = (*(name for name in case.outputs if name != value or dice.chance(0.15)), result)
    return edits.pruned(replace(case, nodes=(*case.nodes[:place], node, *later.nodes), outputs=outputs))


def _before(case: Case, value: str) -> list[str]:
    """`value`, and the others that exist once it does."""
    made = edits.produced(case)
    return [*case.inputs, *(made[: made.index(value) + 1] if value in made else ())]


def _operand(spec: Input, shape: tuple[int, ...], dice: Dice) -> Input:
    """One that broadcasts against `shape`, and now and then adds axes to it."""
    some = tuple(size if dice.chance(0.5) else 1 for size in shape)
    own = dice.choice([(), (), (1,), shape[-1:], shape, some, some[1:], (1,) * (len(shape) + 1), (2, *some)])
    spec = edits.reshaped(spec, own)
    return replace(spec, values=dice.constant(spec.dtype)) if dice.chance(0.6) else spec


def change_constant(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    names = edits.data_inputs(case)
    if len(names) < 2:
        return None
    name = dice.choice(names[1:])
    widest = max((spec.shape for spec in case.inputs.values()), key=len)
    spec = replace(_operand(case.inputs[name], widest, dice), const=True)
    return edits.pruned(replace(case, inputs={**case.inputs, name: spec}))


def rewire(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """Swap a node's first two operands, or give it another value that exists by then."""
    node = case.nodes[index := dice.randrange(len(case.nodes))]
    data = [
        name for name in node.inputs if name and not (name in case.inputs and edits.is_structural(case, name))
    ]
    if len(data) < 2:
        return None
    if dice.chance(0.5):
        return edits.with_node(case, index, inputs=(node.inputs[1], node.inputs[0], *node.inputs[2:]))
    earlier = edits.data_inputs(case) + edits.produced(replace(case, nodes=case.nodes[:index]))
    return edits.with_operand(case, index, node.inputs.index(dice.choice(data)), dice.choice(earlier))


def swap_operator(case: Case, dice: Dice, seeds: Seeds) -> Case | None:
    """For a relative that takes the same: a rewrite that is right for Add may not be for Sub."""
    node = case.nodes[index := dice.randrange(len(case.nodes))]
    own = edits.operator_of(node)
    relatives = [
        other.name
        for other in (edits.operator_of(families[0][0].nodes[0]) for families in seeds.single.values())
        if other.family == own.family
        and node.opset in other.opsets
        and len(other.signature().inputs) == len(own.signature().inputs)
        and len(other.signature().outputs) == len(own.signature().outputs)
        and node.attrs.keys() <= other.defaults.keys()
    ]
    return edits.with_node(case, index, op=dice.choice(relatives)) if relatives else None


WEIGHTS: dict[Mutation, float] = {change_constant: 5, rewire: 3, swap_operator: 4}
