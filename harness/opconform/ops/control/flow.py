"""If, Loop and Scan. Gradients pass through the steps that were taken."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.common.graph import Subgraph
from opconform.ops.control.bodies import decided_by, dtypes_from, holds, own_and_outer, run
from opconform.ops.core import Tensor, checked_axis, composite, disputed, may_be_invalid, op, require
from opconform.ops.core.operator import OLDEST_OPSET
from opconform.ops.core.validation import TooLarge

MOST_ITERATIONS = 10_000


def _if_dtypes(cond: str, *outer: str, then_branch: Subgraph, else_branch: Subgraph) -> list[str]:
    require(cond == "bool", f"cond must be bool, not {cond}")
    first, second = (dtypes_from(branch, (), outer) for branch in (then_branch, else_branch))
    require(first == second, f"one branch gives {', '.join(first)}, and the other {', '.join(second)}")
    return first


@composite("If", since=OLDEST_OPSET, body_inputs=lambda *own: [], result_dtypes=_if_dtypes)
def if_(cond: Tensor, *outer: Tensor, then_branch: Subgraph, else_branch: Subgraph) -> list[Tensor]:
    return decided_by([cond], run(then_branch if holds(cond) else else_branch, (), outer, cond))


def _loop_inputs(trips: str | None, cond: str | None, *carried: str) -> list[str]:
    return ["int64", "bool", *carried]


def _loop_dtypes(trips: str | None, cond: str | None, *others: str, body: Subgraph) -> list[str]:
    require(trips or cond, "with neither M nor cond it would never end")
    require(trips in (None, "int64") and cond in (None, "bool"), "M must be int64, and cond bool")
    carried, outer = own_and_outer(others, body)
    results = dtypes_from(body, _loop_inputs(trips, cond, *carried), outer)
    wanted = ["bool", *carried]
    require(results[: len(wanted)] == wanted, f"its body must first give {', '.join(wanted)}")
    return results[1:]


@composite("Loop", since=OLDEST_OPSET, body_inputs=_loop_inputs, result_dtypes=_loop_dtypes)
def loop(trips: Tensor | None, cond: Tensor | None, *others: Tensor, body: Subgraph) -> list[Tensor]:
    carried, outer = own_and_outer(others, body)
    some = next(x for x in (trips, cond) if x is not None)
    require(trips is None or trips.size == 1, "M must have one element")
    most = np.inf if trips is None else trips.array.item()
    going = some.constant(True, "bool") if cond is None else cond
    conditions, steps = [some, going], list[list[Tensor]]()

    def step() -> list[Tensor]:
        return run(body, [some.constant(len(steps), "int64"), going, *carried], outer, some)

    while len(steps) < most and holds(going):
        if len(steps) == MOST_ITERATIONS:
            raise TooLarge(f"Loop: it has not ended after {MOST_ITERATIONS:,} iterations")
        going, *results = step()
        # The text ignores the body's condition then, and ONNX Runtime does not.
        if cond is None and not holds(going) and not disputed("a Loop with no cond still heeds its body's"):
            going = some.constant(True, "bool")
        conditions.append(going)
        carried = results[: len(carried)]
        steps.append(results[len(carried) :])
    scanned = [_stacked(each, 0) for each in zip(*steps)]
    if not steps and len(body.outputs) > 1 + len(carried):
        flat = disputed("with no iteration, a Loop's scan outputs have the shape [0]")
        scanned = [y.constant(np.zeros((0, *(() if flat else y.shape)))) for y in step()[1 + len(carried) :]]
    return decided_by(conditions, [*carried, *scanned])


def _stacked(parts: Sequence[Tensor], axis: int) -> Tensor:
    shape = parts[0].shape
    require(all(part.shape == shape for part in parts), "a scan output must keep its shape from step to step")
    axis = checked_axis(axis, len(shape) + 1)
    return op.Concat(*(part.reshape((*shape[:axis], 1, *shape[axis:])) for part in parts), axis=axis)


def _scan_dtypes(*operands: str, body: Subgraph, num_scan_inputs: int) -> list[str]:
    own, outer = own_and_outer(operands, body)
    require(0 < num_scan_inputs <= len(own), f"num_scan_inputs must be 1 to {len(own)}")
    results, states = dtypes_from(body, own, outer), own[:-num_scan_inputs]
    require(results[: len(states)] == states, f"its body must first give {', '.join(states)}")
    return results


def _for_each(name: str, given: Sequence[int] | None, count: int) -> Sequence[int]:
    require(given is None or len(given) == count, f"{name} must have {count} entries")
    return given or [0] * count


@composite("Scan", since=9, body_inputs=lambda *own: list(own), result_dtypes=_scan_dtypes)
def scan(
    *operands: Tensor,
    body: Subgraph,
    num_scan_inputs: int,
    scan_input_axes: Any,
    scan_input_directions: Any,
    scan_output_axes: Any,
    scan_output_directions: Any,
) -> list[Tensor]:
    own, outer = own_and_outer(operands, body)
    states, inputs = own[:-num_scan_inputs], own[-num_scan_inputs:]
    axes = [
        checked_axis(a, x.ndim)
        for a, x in zip(_for_each("scan_input_axes", scan_input_axes, len(inputs)), inputs)
    ]
    backwards = _for_each("scan_input_directions", scan_input_directions, len(inputs))
    length, *others = (x.shape[axis] for x, axis in zip(inputs, axes))
    require(length and set(others) <= {length}, "the scan inputs must have one length, of 1 or more")
    steps = []
    for index in range(length):
        places = (length - 1 - index if reverse else index for reverse in backwards)
        items = [op.Gather(x, place, axis=axis) for x, place, axis in zip(inputs, places, axes)]
        results = run(body, [*states, *items], outer, inputs[0])
        if any(new.shape != old.shape for new, old in zip(results, states)):
            # Shape inference rejects it.
            may_be_invalid("a state that changes its shape")
        states = results[: len(states)]
        steps.append(results[len(states) :])
    count = len(steps[0])
    forms = zip(
        _for_each("scan_output_axes", scan_output_axes, count),
        _for_each("scan_output_directions", scan_output_directions, count),
    )
    return [
        *states,
        *(_stacked(y[:: -1 if reverse else 1], axis) for y, (axis, reverse) in zip(zip(*steps), forms)),
    ]
