"""The values inside a model that a backend must show, for its outputs to be judged.

The reference cannot cross a node that it lacks. It could cross a rounding to whole numbers, but one tie that
a right runtime breaks the other way would change all that follows. So it judges such a value, and goes on
from the backend's. It does the same with what is drawn at random, and at the ends of stretches.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from opconform import dtypes
from opconform.answer.solve import Solver
from opconform.common.graph import Program
from opconform.ops import lookup
from opconform.tools.onnx_models.parts import Part, Passage, Values
from opconform.tools.onnx_models.trace import Visit

_LENGTHS = (48, 12)  # of stretches, in nodes
_QUANTISING = ("com.microsoft.DynamicQuantizeMatMul",)
# Their integers do not come from their floats.
_INDEPENDENT = ("Shape", "Size", "If", "com.microsoft.EmbedLayerNormalization")


def cuts(passage: Passage) -> list[str]:
    return passage.tensors_among(name for visit in passage.trace.visits for name in _around(visit, passage))


def stretches(passage: Passage) -> Iterator[list[list[Part]]]:
    """For a model that is too deep to be judged whole: pairs of ways to cut it, the longest stretches first.

    To show a value undoes the fusions around it, so the cuts of one way lie midway between the other's.
    """
    visits = passage.trace.visits
    for length in dict.fromkeys(min(each, len(visits) // 2) for each in _LENGTHS):
        if length > 1:
            ends = (range(first, len(visits), length) for first in (length, length // 2))
            yield [[visits[a:b] for a, b in pairwise([0, *each, len(visits)])] for each in ends]


def between(passage: Passage, parts: Sequence[Part]) -> list[str]:
    """The floats that pass from one of those to another."""
    leaving = passage.tensors_among(name for part in parts[:-1] for name in passage.leaving(part))
    return [name for name in leaving if dtypes.is_float(passage.types[name].dtype)]


def _around(visit: Visit, passage: Passage) -> Iterator[str]:
    def is_float(name: str) -> bool:
        return dtypes.is_float(passage.types[name].dtype)

    if visit.lacking or visit.op == "Multinomial":
        yield from (*visit.inputs, *visit.outputs)
    # To show a quantiser's input would undo the fusion that ends with it.
    elif visit.op == "QuantizeLinear" or _draws(visit, passage):
        yield from visit.outputs
    elif visit.op not in _INDEPENDENT:
        jumps = visit.op in _QUANTISING or any(lookup(node.op, node.opset).jumps for node in visit.nodes)
        if jumps or not all(map(is_float, visit.outputs)):
            yield from filter(is_float, visit.inputs)


def only_draws(visit: Visit) -> bool:
    """No value passes through it, so its own check says all that there is to say of it."""
    return visit.op != "Dropout" and any(
        lookup(node.op, node.opset).draws for node in visit.nodes if not visit.lacking
    )


def _draws(visit: Visit, passage: Passage) -> bool:
    """Dropout does only in training."""
    if not any(lookup(node.op, node.opset).draws for node in visit.nodes):
        return False
    ways = Solver().solve(passage.program([visit], passage.trace.values, visit.outputs)).ways
    return bool(ways and ways.draws)


def cut(program: Program, names: Collection[str], values: Values) -> Program:
    """Its nodes read those values as the backend gave them, and still compute their own."""
    made = {name for node in program.nodes for name in node.outputs}
    given = {name: f"{name} as shown" for name in names if name in made}
    nodes = tuple(replace(node, inputs=tuple(given.get(x, x) for x in node.inputs)) for node in program.nodes)
    return replace(
        program, nodes=nodes, inputs={**program.inputs, **{x: values[y] for y, x in given.items()}}
    )
