"""The steps of a reference that was written in a framework, and followed into a program."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.common.graph import Program
from opconform.common.observation import modified
from opconform.dtypes import Array
from opconform.ops.accuracy.codes import either_code
from opconform.ops.accuracy.error import Call, Error, rounding, underflow
from opconform.ops.accuracy.movement import any_value, moved
from opconform.ops.accuracy.opaque import Norms, opaque
from opconform.ops.core.axes import along, pointwise
from opconform.ops.core.catalogue import lookup, op, unlisted
from opconform.ops.core.choices import Choice, Draw, Ranking
from opconform.ops.core.operator import Function, Operator
from opconform.ops.core.tensor import Tensor
from opconform.ops.core.validation import CannotFollow

Again = Callable[[Mapping[int, Array]], Program]  # given the indices of rankings, by their numbers

# As for a user's own primitive.
_ULPS = 4


@dataclass(frozen=True)
class Opaque:
    """One output of an operation that the catalogue lacks, which its framework computes in float64."""

    name: str
    dtype: str
    # Given narrower floats, it rounds the float64 result of each operation inside to that one's dtype.
    compute: Callable[[Sequence[Array]], Array]
    # `derived(index)`: the same for that operand's gradient, whose first array is the upstream gradient.
    derived: Callable[[int], Any]
    is_gradient: bool = False
    norms: Norms | None = None


def _opaque(*arrays: Array, step: Opaque) -> Array:
    return step.compute(arrays)


def _opaque_error(call: Call) -> Error:
    step = call.attrs["step"]
    return opaque(_ULPS, from_stored=step.is_gradient, norms=step.norms)(call).plus(_roundings_inside(call))


def _roundings_inside(call: Call) -> Error:
    """The step may store what its operations give, in their dtypes. Each of those is computed in float64 for
    this, so that a faulty kernel of the framework's cannot widen its own bound.
    """
    if call.dtype not in (*dtypes.HALVES, "float32") or not call.result.size:
        return Error()
    narrow = [dtypes.convert(x.array, x.dtype) for x in call.operands if x is not None]
    try:
        wide = call.forward(*map(dtypes.widest, narrow)) if call.inexact() else call.result
        gap = np.abs(dtypes.widest(call.forward(*narrow)) - wide)
    except (ValueError, CannotFollow):  # it does not run in that dtype on the CPU
        return Error()
    gap = np.where(np.isfinite(gap), gap, 0)
    return Error(np.maximum(gap / 2, np.sqrt(np.mean(np.square(gap)))))


def _opaque_gradient(g: Tensor, y: Tensor, *inputs: Tensor, step: Opaque, index: int) -> Tensor:
    derived = step.derived(index)
    back = Opaque(
        step.name, inputs[index].dtype, derived, derived.derived, is_gradient=True, norms=step.norms
    )
    return g.evaluator.call(OPAQUE, [g, *inputs], {"step": back}, 1)[0]


def replayed(*inputs: Tensor, program: Program, again: Again | None = None) -> list[Tensor]:
    """The outputs of `program`, whose constants are as they were written and not yet rounded.

    Its steps may depend on its rankings, as a loop over experts does. `again` follows it anew for others.

    Inputs that come wider than it has them are a kernel's promise to keep float32 inside, so all stays wide.
    """
    evaluator = inputs[0].evaluator
    values = dict(zip(program.inputs, inputs))
    is_wide = any(x.dtype != program.types[name].dtype for name, x in values.items())
    if again and (rankings := _differing(evaluator.rankings_to_follow(), program)):
        first, program = program, again(rankings)
        # It may now read a tensor that it had not, such as another expert's weight.
        for name in modified(program.inputs, {n: first.inputs.get(n, np.zeros(0)) for n in program.inputs}):
            values[name] = evaluator.constant(x := program.inputs[name], dtypes.name_of(x))
    kept: Callable[[str], str] = dtypes.working if is_wide else str
    for name, array in program.constants.items():
        values[name] = evaluator.constant(array, kept(program.types[name].dtype))
    for node in program.nodes:
        attrs = dict(node.attrs)
        if node.op == "Cast":
            attrs["to"] = dtypes.ONNX_CODES[kept(dtypes.BY_ONNX_CODE[attrs["to"]])]
        elif node.op == OPAQUE.name:
            attrs["step"] = replace(attrs["step"], dtype=kept(attrs["step"].dtype))
        operands = [values[name] if name else None for name in node.inputs]
        evaluator.entering_step(node.op, operands)
        if node.op == REINTERPRET.name:  # bits are those of the dtypes as they were written
            stored = values[node.inputs[0]].to(program.types[node.inputs[0]].dtype)
            results = [y.to(kept(y.dtype)) for y in evaluator.call(REINTERPRET, [stored], attrs, 1)]
        else:
            results = [*evaluator.call(lookup(node.op), operands, attrs, len(node.outputs))]
        values.update(zip(node.outputs, results))
    return [values[name] for name in program.outputs]


def _differing(rankings: Mapping[int, Array], program: Program) -> Mapping[int, Array]:
    """All of them, unless they are those that the program was followed with."""
    own = {n.attrs["number"]: program.constants[n.inputs[1]] for n in program.nodes if n.op == RANKING.name}
    return {} if all(np.array_equal(x, own.get(number, ())) for number, x in rankings.items()) else rankings


def _ranked(x: Tensor, own: Tensor, *, law: Ranking, number: int, outputs: int) -> tuple[Tensor, ...]:
    """Indices, and perhaps values. `own` are the indices that the framework has found."""
    if outputs == 1:
        return ((op.ArgMax if law.largest else op.ArgMin)(x, axis=law.axis),)
    how = {"axis": law.axis, "largest": int(law.largest), "sorted": int(law.is_sorted), "outputs": 2}
    count, is_float = [own.shape[law.axis]], dtypes.is_float(x.dtype)
    if law.orders_equals:
        return tuple(reversed(op.TopK(x, count, **how)))
    scores = x.evaluator.call(UNORDERED, [x if is_float else x.to("float64")], {}, 1)[0]
    values, indices = op.TopK(scores, count, **how)
    return indices, values if is_float else op.TopK(x, count, **how)[0]


def _ranking(x: Tensor, own: Tensor, *, law: Ranking) -> Choice:
    def results(indices: Tensor) -> tuple[Tensor, Tensor]:
        return indices, op.GatherElements(x, indices, axis=law.axis)

    return Choice(law, x, "int64", own.shape, lambda: own.array, results)


def _draw(own: Tensor, operand: Tensor | None = None, *, law: Draw) -> Choice:
    return Choice(law, operand, own.dtype, own.shape, lambda: own.array, lambda y: y, is_frameworks=True)


def dtypes_in(program: Program) -> set[str]:
    """Those that are known before it runs: of its inputs and its casts, and of all that was followed."""
    found = set(map(dtypes.name_of, (*program.inputs.values(), *program.constants.values())))
    for node in program.nodes:
        if node.op == "Cast":
            found.add(dtypes.BY_ONNX_CODE.get(node.attrs["to"], ""))
        elif node.op == FOLLOWED.name:
            found.update(kind.dtype for kind in node.attrs["program"].types.values())
    return found


def _reinterpreted(x: Array, *, to: str, types: tuple[str, ...]) -> Array:
    """Along the last axis, which changes its length if the dtypes differ in size."""
    stored = np.array(dtypes.convert(x, types[0]), order="C")
    return stored.view(np.uint8) != 0 if to == "bool" else stored.view(dtypes.NUMPY[to])


def _reinterpretation_error(call: Call) -> Error:
    """Near values have near bits, as long as the size stays. A NaN's bits, and a zero's sign, may be any."""
    (x,) = call.operands
    assert x is not None
    unsure = np.isnan(x.array) if x.error.open is None else np.isnan(x.array) | x.error.open
    if dtypes.is_float(x.dtype) and not x.error.signed_zero:
        unsure = unsure | (x.array == 0)
    reach = np.broadcast_to(0 if x.error.rounded_once else x.error.reach, x.shape)
    if x.size == call.result.size:
        near = either_code(call.forward, x.array, np.where(unsure, 0, reach), call.dtype)
        return near.plus(Error(open=unsure))._replace(signed_zero=True)
    by_byte = np.repeat(unsure | (reach > 0), dtypes.NUMPY[x.dtype].itemsize, -1)
    return Error(open=np.asarray(by_byte.reshape(*call.result.shape, -1).any(-1)), signed_zero=True)


def _step(name: str, function: Function, **details: Any) -> Operator:
    return unlisted(Operator(name, function, **{"family": "custom", "outputs": ("y",), **details}))


OPAQUE = _step(
    "opaque step",
    _opaque,
    is_composite=False,
    error=_opaque_error,
    gradient=_opaque_gradient,
    result_dtypes=lambda *given, step: [step.dtype],
)
DETACH = _step(
    "detached step",
    lambda x: x,
    is_composite=False,
    error=moved(0),
    axes=pointwise,
    result_dtypes=lambda x: [x],
)
SUBSTITUTE = _step(
    "unrecorded write",
    lambda new, old: new,
    is_composite=False,
    error=lambda call: moved(0)(call._replace(operands=[call.operands[0], None])),
    axes=pointwise,
    gradient=(None, lambda g, y, new, old: g),
    result_dtypes=lambda new, old: [new],
)
UNORDERED = _step(
    "step without an order among equals",
    lambda x: x,
    is_composite=False,
    # Any error at all leaves that order open.
    error=lambda call: moved(0)(call).plus(Error(rounding(call.result, "float64") + underflow("float64"))),
    axes=pointwise,
    gradient=lambda g, y, x: g,
    result_dtypes=lambda x: [x],
)
UNWRITTEN = _step(
    "unwritten memory",
    lambda x: x,
    is_composite=False,
    error=any_value,
    axes=pointwise,
    result_dtypes=lambda x: [x],
)
REINTERPRET = _step(
    "view of bits",
    _reinterpreted,
    is_composite=False,
    error=_reinterpretation_error,
    axes=lambda x, *, to: along([-1], x),
    jumps=True,
    reads_dtypes=True,
    result_dtypes=lambda x, *, to: [to],
)
RANKING = _step(
    "ranking",
    _ranked,
    is_composite=True,
    choice=_ranking,
    outputs=("indices", "values"),
    result_dtypes=lambda x, own: ["int64", x],
)
DRAW = _step(
    "draw",
    lambda own, operand=None, *, law: own.evaluator.call(UNWRITTEN, [own], {}, 1),
    is_composite=True,
    choice=_draw,
    draws=True,
    no_gradient=("own", "operand"),
    result_dtypes=lambda own, operand: [own],
)
FOLLOWED = _step(
    "followed reference",
    replayed,
    is_composite=True,
    is_followed=True,
    result_dtypes=lambda *given, program: [program.types[name].dtype for name in program.outputs],
)
