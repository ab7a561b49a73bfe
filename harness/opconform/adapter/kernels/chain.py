"""Running a graph on a user's kernels, node by node, forward and then backward."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Compiled, Outcome, Unsupported
from opconform.adapter.eager import (
    EagerBackend,
    Kernel,
    Values,
    named_results,
    outcome_of,
    require_fit,
    taken_by,
)
from opconform.adapter.kernels.binding import declares
from opconform.adapter.kernels.buffers import Buffers
from opconform.dtypes import Array
from opconform.model.graph import BACKWARD, FORWARD, Node, Program, gradient_name, upstream_name
from opconform.ops import lookup
from opconform.ops.core.signature import call_with


class Saved(NamedTuple):
    """What a forward kernel returns to hand `saved` on to its backward kernel."""

    outputs: Any
    saved: Any


class Registered(NamedTuple):
    kernel: Kernel
    dtypes: tuple[str, ...]
    autograd: bool


class NumpyArrays(EagerBackend):
    def tensor(self, array: Array) -> Array:
        return array

    def array(self, tensor: Any) -> Array:
        return np.asarray(tensor)


class Chain(Compiled):
    """Every kernel is found when compiling, so `unsupported` comes before anything that a kernel raises."""

    def __init__(
        self, program: Program, kernels: Mapping[tuple[str, str], Sequence[Registered]], arrays: EagerBackend
    ) -> None:
        self.program, self.kernels, self.arrays = program, kernels, arrays
        self.needs = _gradients_needed(program)
        self.backwards = {i: self._backward_kernel(program.nodes[i]) for i in self.needs}
        self.forwards = {
            i: self._find(node, FORWARD) for i, node in enumerate(program.nodes) if self._must_run(i, node)
        }
        self.constants = {name: arrays.tensor(array) for name, array in program.constants.items()}

    def _find(self, node: Node, direction: str) -> Registered:
        dtype = _dtype_of(node, self.program)
        registered = self.kernels.get((node.op, direction), ())
        found = next((one for one in registered if dtype is None or dtype in one.dtypes), None)
        if found is None:
            raise Unsupported(f"no {direction} kernel for {node.op}{f' in {dtype}' if registered else ''}")
        require_fit(found.kernel, node, leading=int(direction == BACKWARD))
        _require_default_opset(node, self.program)
        if declares(found.kernel, "out") and not self.program.valid:
            raise Unsupported("invalid input has no output shape to make `out` in")
        return found

    def _backward_kernel(self, node: Node) -> Registered:
        forwards = self.kernels.get((node.op, FORWARD), ())
        if any(one.autograd for one in forwards) and (forward := self._find(node, FORWARD)).autograd:
            return forward
        return self._find(node, BACKWARD)

    def _must_run(self, index: int, node: Node) -> bool:
        """False only for a lone backward kernel that needs nothing of a forward."""
        if len(self.program.nodes) > 1 or index not in self.backwards or (node.op, FORWARD) in self.kernels:
            return True
        return any(declares(self.backwards[index].kernel, name) for name in ("outputs", "saved"))

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        given = {name: self.arrays.tensor(array) for name, array in inputs.items()}
        values, saved, buffers = {**self.constants, **given}, {}, Buffers(self.arrays)
        for index, registered in self.forwards.items():
            node = self.program.nodes[index]
            results, saved[index] = self._forward(node, registered.kernel, values, buffers)
            values.update(results)
        gradients = {name: values[upstream_name(name)] for name in self.program.sources}
        for index in sorted(self.needs, reverse=True):
            for name, part in self._backward(index, values, gradients, saved.get(index), buffers):
                gradients[name] = gradients[name] + part if name in gradients else part
        for name in self.program.wrt:
            values[gradient_name(name)] = gradients[name] if name in gradients else self._zeros(name)
        return outcome_of(self.arrays, self.program, given, values, tuple(buffers.overruns()))

    def _forward(self, node: Node, kernel: Kernel, values: Values, buffers: Buffers) -> tuple[Values, Any]:
        operands, offered = _arguments(node, values)
        offered["outputs"] = len(node.outputs)
        if takes_out := declares(kernel, "out"):
            offered["out"] = _per_output(
                node, [self._output_buffer(name, values, buffers) for name in node.outputs]
            )
        returned = call_with(kernel, taken_by(kernel, node, operands), offered)
        results, saved = returned if isinstance(returned, Saved) else (returned, None)
        return named_results(node, offered["out"] if takes_out else results), saved

    def _output_buffer(self, name: str, values: Values, buffers: Buffers) -> Any:
        types, source = self.program.types, self.program.aliases.get(name)
        if source and types[source] == types[name]:
            return values[source]
        return buffers.new(name, types[name]) if name else None

    def _backward(
        self, index: int, values: Values, gradients: Values, saved: Any, buffers: Buffers
    ) -> list[tuple[str, Any]]:
        node, (kernel, _, autograd), needs = (
            self.program.nodes[index],
            self.backwards[index],
            self.needs[index],
        )
        wanted = [name for name, needed in zip(node.inputs, needs) if needed]
        if autograd:
            return self._by_autograd(node, kernel, values, gradients, list(dict.fromkeys(wanted)), buffers)
        operands, offered = _arguments(node, values)
        grad = [gradients[name] if name in gradients else self._zeros(name) for name in node.outputs]
        offered.update(
            outputs=_per_output(node, [values.get(name) for name in node.outputs]), needs=needs, saved=saved
        )
        if takes_out := declares(kernel, "out"):
            out = tuple(
                buffers.new(gradient_name(name), self.program.types[name]) if needed else None
                for name, needed in zip(lookup(node.op).padded(node.inputs), needs)
            )
            offered["out"] = out[0] if len(lookup(node.op).padded(())) == 1 else out
        returned = call_with(
            kernel, taken_by(kernel, node, [_per_output(node, grad), *operands], leading=1), offered
        )
        parts = out if takes_out else returned if isinstance(returned, tuple | list) else (returned,)
        for position, needed in enumerate(needs):
            if needed and (position >= len(parts) or parts[position] is None):
                raise Unsupported(f"its {node.op} gives no gradient for {node.inputs[position]}")
        return list(zip(wanted, (part for part, needed in zip(parts, needs) if needed)))

    def _by_autograd(
        self,
        node: Node,
        kernel: Kernel,
        values: Values,
        gradients: Values,
        wanted: list[str],
        buffers: Buffers,
    ) -> list[tuple[str, Any]]:
        sources = [name for name in node.outputs if name in gradients]

        def forward(*primals: Any) -> list[Any]:
            results, _ = self._forward(node, kernel, {**values, **dict(zip(wanted, primals))}, buffers)
            return [results[name] for name in sources]

        upstream = [gradients[name] for name in sources]
        return list(
            zip(wanted, self.arrays.differentiate(forward, [values[name] for name in wanted], upstream)[1])
        )

    def _zeros(self, name: str) -> Any:
        return self.arrays.zeros(self.program.types[name]) if name else None


def _arguments(node: Node, values: Values) -> tuple[list[Any], dict[str, Any]]:
    operator = lookup(node.op)
    operands = operator.padded([values[name] if name else None for name in node.inputs])
    return operands, operator.settings(node.attrs, operands)


def _per_output(node: Node, items: Sequence[Any]) -> Any:
    """One item where the operator defines one output; else a tuple with None for those not asked for."""
    operator = lookup(node.op)
    if not operator.has_several_outputs:
        return items[0]
    return (*items, *[None] * (len(operator.signature().outputs) - len(items)))


def _require_default_opset(node: Node, program: Program) -> None:
    """A kernel is written for the default opset, and cannot declare the shapes or choices of later ones."""
    operator = lookup(node.op)
    first = operator.first_opset_with(node.attrs)
    if program.valid:
        first = max(first, operator.first_opset_for([program.types.get(name) for name in node.inputs]))
    if first > operator.default_opset:
        raise Unsupported(f"{node.op} allows this only from opset {first}")


def _dtype_of(node: Node, program: Program) -> str | None:
    """That of its first input which is no index or flag; None if invalid input upstream leaves it unknown."""
    signature = lookup(node.op).signature()
    present = [(signature.input_at(index), name) for index, name in enumerate(node.inputs) if name]
    names = [name for port, name in present if not port.fixed_dtype] or node.outputs
    if names[0] in program.types:
        return program.types[names[0]].dtype
    array = program.inputs.get(names[0], program.constants.get(names[0]))
    return None if array is None else dtypes.name_of(array)


def _gradients_needed(program: Program) -> dict[int, tuple[bool, ...]]:
    """Node index -> which inputs need gradients, for the nodes on a path from `wrt` to `sources`."""
    varying, candidates = set(program.wrt), {}
    for index, node in enumerate(program.nodes):
        operator = lookup(node.op, node.opset)
        names = operator.padded(node.inputs)
        needs = tuple(name in varying and operator.differentiates_input(i) for i, name in enumerate(names))
        if any(needs):
            candidates[index] = needs
            varying.update(
                name
                for i, name in enumerate(node.outputs)
                if name and operator.differentiates_output(i) and dtypes.is_float(program.types[name].dtype)
            )
    reached, needed = set(program.sources), {}
    for index in sorted(candidates, reverse=True):
        node = program.nodes[index]
        if reached.intersection(node.outputs):
            needed[index] = candidates[index]
            reached.update(name for name, wanted in zip(node.inputs, needed[index]) if wanted)
    return needed
