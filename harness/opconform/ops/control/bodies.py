"""Running a body, and telling the dtypes of its values without running it."""

from collections.abc import Sequence
from typing import Any

from opconform.common.graph import Subgraph
from opconform.ops.accuracy import unspecified
from opconform.ops.core import Tensor, require
from opconform.ops.core.catalogue import lookup


def own_and_outer(operands: Sequence[Any], body: Subgraph) -> tuple[list[Any], list[Any]]:
    """A node's own inputs, and after them those that its bodies read from around it."""
    count = len(operands) - len(body.outer)
    return list(operands[:count]), list(operands[count:])


def _bound(body: Subgraph, arguments: Sequence[Any], outer: Sequence[Any]) -> dict[str, Any]:
    count = len(body.inputs)
    require(len(outer) == len(body.outer), "it has too many inputs")
    require(len(arguments) == count, f"its body must take {len(arguments)} inputs, not {count}")
    return dict(zip((*body.outer, *body.inputs), (*outer, *arguments)))


def run(body: Subgraph, arguments: Sequence[Tensor], outer: Sequence[Tensor], beside: Tensor) -> list[Tensor]:
    """`beside` is any tensor of the evaluation, since a body may have no inputs at all."""
    values = _bound(body, arguments, outer)
    for node in body.nodes:
        operator = lookup(node.op, node.opset)
        operator.check_choices(node.attrs, node.opset)
        operands = [values[name] if name else None for name in node.inputs]
        values.update(
            zip(node.outputs, beside.evaluator.call(operator, operands, node.attrs, len(node.outputs)))
        )
    return [values[name] for name in body.outputs]


def dtypes_in(body: Subgraph, arguments: Sequence[str], outer: Sequence[str]) -> dict[str, str]:
    found = _bound(body, arguments, outer)
    for node in body.nodes:
        given = [found[name] if name else None for name in node.inputs]
        results = lookup(node.op, node.opset).output_dtypes(given, node.attrs, len(node.outputs))
        found.update(zip(node.outputs, results))
    return found


def dtypes_from(body: Subgraph, arguments: Sequence[str], outer: Sequence[str]) -> list[str]:
    found = dtypes_in(body, arguments, outer)
    return [found[name] for name in body.outputs]


def holds(condition: Tensor) -> bool:
    require(condition.size == 1, f"a condition must have one element, not {condition.size}")
    return bool(condition.array.item())


def _in_doubt(y: Tensor, *conditions: Tensor) -> bool:
    return any(not each.error.exact for each in conditions)


def decided_by(conditions: Sequence[Tensor], results: Sequence[Tensor]) -> list[Tensor]:
    """Where a rounding could turn a condition, a right runtime may have gone the other way."""
    return [unspecified(y, _in_doubt, *conditions) for y in results]
