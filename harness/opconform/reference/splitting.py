"""Loops over the parts of a tensor, in memory and time that grow only as the tensor does.

The gradient of each slice is as large as the whole tensor, so many slices of one become a Split. Each part
of a Split or a Concat looks at all the others, so wide ones become trees.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from opconform.common.graph import Node, Program, TensorType

_MANY = 4  # slices; and the parts that each may consist of on average, where they overlap
_BRANCHES = 8


def with_loops_made_linear(program: Program) -> Program:
    """It knows slices along one axis and without steps, as an adapter writes its views."""
    groups: dict[tuple[str, int], dict[str, tuple[int, int]]] = {}
    for node in program.nodes:
        if node.op == "Slice" and (bounds := _bounds(node, program)):
            start, end, axis = bounds
            groups.setdefault((node.inputs[0], axis), {})[node.outputs[0]] = start, end
    writer = _Writer(program)
    for node in program.nodes:
        if node.op == "Slice" and (bounds := _bounds(node, program)):
            axis = bounds[2]
            writer.split_for(node.inputs[0], axis, groups.pop((node.inputs[0], axis), {}))
            if parts := writer.parts.get(node.outputs[0]):
                node = Node("Concat", parts, node.outputs, {"axis": axis})
        if node.op == "Concat":
            writer.join(node.inputs, node.outputs[0], node.attrs["axis"])
        else:
            writer.nodes.append(node)
    return replace(program, nodes=tuple(writer.nodes), constants=writer.constants, types=writer.types)


def _bounds(node: Node, program: Program) -> tuple[int, int, int] | None:
    given = [program.constants.get(name) for name in node.inputs[1:] if name]
    numbers = [int(x.item()) for x in given if x is not None and x.size == 1]
    if not len(numbers) == len(given) == 3:
        return None
    (start, end, axis), shape = numbers, program.types[node.inputs[0]].shape
    return (start, end, axis % len(shape)) if 0 <= start < end <= shape[axis] else None


class _Writer:
    def __init__(self, program: Program) -> None:
        self.nodes: list[Node] = []
        self.constants, self.types = dict(program.constants), dict(program.types)
        self.parts: dict[str, tuple[str, ...]] = {}  # that each slice consists of
        self._fresh = (f"part {n}" for n in count())

    def split_for(self, source: str, axis: int, slices: dict[str, tuple[int, int]]) -> None:
        if len(slices) < _MANY:
            return
        cuts = sorted({0, self.types[source].shape[axis], *(end for ends in slices.values() for end in ends)})
        index = {cut: position for position, cut in enumerate(cuts)}
        if sum(index[end] - index[start] for start, end in slices.values()) <= _MANY * len(slices):
            parts = self._split(source, axis, cuts)
            self.parts |= {name: parts[index[start] : index[end]] for name, (start, end) in slices.items()}

    def join(self, parts: Sequence[str], result: str, axis: int) -> None:
        while len(parts) > _BRANCHES:
            groups = [parts[start : start + _BRANCHES] for start in range(0, len(parts), _BRANCHES)]
            parts = [
                self._part(result, axis, sum(self.types[x].shape[axis] for x in each)) for each in groups
            ]
            self.nodes += (Node("Concat", tuple(xs), (y,), {"axis": axis}) for xs, y in zip(groups, parts))
        self.nodes.append(Node("Concat", tuple(parts), (result,), {"axis": axis}))

    def _split(self, source: str, axis: int, cuts: Sequence[int]) -> tuple[str, ...]:
        if len(cuts) == 2:
            return (source,)
        ends = [*range(0, len(cuts) - 1, -(-(len(cuts) - 1) // _BRANCHES)), len(cuts) - 1]
        sizes = np.diff([cuts[end] for end in ends])
        self.constants[name := next(self._fresh)] = sizes
        self.types[name] = TensorType("int64", sizes.shape)
        parts = tuple(self._part(source, axis, size) for size in sizes.tolist())
        self.nodes.append(Node("Split", (source, name), parts, {"axis": axis}))
        inner = (self._split(part, axis, cuts[a : b + 1]) for part, (a, b) in zip(parts, pairwise(ends)))
        return tuple(name for names in inner for name in names)

    def _part(self, like: str, axis: int, size: int) -> str:
        dtype, shape = self.types[like]
        axis %= len(shape)
        self.types[name := next(self._fresh)] = TensorType(dtype, (*shape[:axis], size, *shape[axis + 1 :]))
        return name
