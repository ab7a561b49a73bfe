"""Running a graph on a user's kernels, node by node, forward and then backward."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Compiled, Kernel, Outcome, Unsupported, Values
from opconform.adapter.eager import (
    EagerBackend,
    by_autodiff,
    call_kernel,
    named_results,
    outcome_of,
    require_fit,
)
from opconform.adapter.kernels.binding import declares
from opconform.adapter.kernels.contract import Contract
from opconform.adapter.variants.buffers import Buffers
from opconform.common.graph import BACKWARD, FORWARD, Node, Program, TensorType, gradient_name, upstream_name
from opconform.common.placement import placed
from opconform.common.result import RETURNED_NONE
from opconform.common.variants import PROMISES, unmet
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.reference.reverse import Link, backpropagate, link, wanted_inputs


class Saved(NamedTuple):
    """What a forward kernel returns to hand `saved` on to its backward kernel."""

    outputs: Any
    saved: Any


class Registered(NamedTuple):
    kernel: Kernel
    dtypes: tuple[str, ...]
    autograd: int  # the highest derivative that its framework may take of it
    contract: Contract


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
        self.links = [_link(node, program) for node in program.nodes] if program.wrt else []
        differentiated = wanted_inputs(self.links, program.sources, program.wrt)
        self.backwards = {i: self._backward_kernel(program.nodes[i]) for i in differentiated}
        self.forwards = {
            i: self._find(node, FORWARD) for i, node in enumerate(program.nodes) if self._must_run(i, node)
        }
        if program.order > 1:
            if any(kernel.autograd < 2 for kernel in self.backwards.values()):
                raise Unsupported("second derivatives need a kernel with autograd=True and max_order=2")
            if not set(program.wrt) <= program.inputs.keys():
                raise Unsupported("second derivatives are taken by inputs only")
        contracts = [kernel.contract for kernel in (*self.forwards.values(), *self.backwards.values())]
        self.requires = frozenset[str]().union(*(contract.requires for contract in contracts))
        self.promises = frozenset(PROMISES).intersection(*(contract.promises for contract in contracts))
        self.constants = {name: arrays.tensor(array) for name, array in program.constants.items()}
        self.wrt = self._with_gradients(differentiated)
        self.waived = tuple(gradient_name(name) for name in program.wrt if name not in self.wrt)
        self.remarks = tuple(
            f"{name} is not judged: a kernel declares that it gives none" for name in self.waived
        )

    def _with_gradients(self, differentiated: Mapping[int, Sequence[int]]) -> tuple[str, ...]:
        """Those of `wrt` to which no path leads through an input that its kernel gives no gradient."""
        program, cut_off = self.program, set[str]()
        for index, places in differentiated.items():
            node, kernels = program.nodes[index], (self.backwards[index], self.forwards.get(index))
            declared = {place for kernel in kernels if kernel for place in kernel.contract.no_gradient}
            is_beyond = not cut_off.isdisjoint(node.outputs)
            cut_off.update(node.inputs[place] for place in places if is_beyond or place in declared)
        if program.wrt and cut_off.issuperset(program.wrt):
            raise Unsupported(f"it declares that {', '.join(program.wrt)} get no gradient")
        return tuple(name for name in program.wrt if name not in cut_off)

    def _find(self, node: Node, direction: str) -> Registered:
        dtype = _dtype_of(node, self.program)
        registered = self.kernels.get((node.op, direction), ())
        types = self.program.types
        narrow = [types[x].dtype for x in node.inputs + node.outputs if x in types]
        needed = [*dict.fromkeys(filter(None, [dtype, *(each for each in narrow if each in dtypes.NARROW)]))]
        found = next((one for one in registered if {*needed} <= {*one.dtypes}), None)
        if found is None:
            among = f" in {' with '.join(needed)}" if registered else ""
            raise Unsupported(f"no {direction} kernel for {node.op}{among}")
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
        return self._outcome(inputs, twice=False)

    def run_backward_twice(self, inputs: Mapping[str, Array]) -> Outcome:
        return self._outcome(inputs, twice=True)

    def _outcome(self, inputs: Mapping[str, Array], twice: bool) -> Outcome:
        program, given = self.program, {name: self.arrays.tensor(array) for name, array in inputs.items()}
        run = _Run(self, {**self.constants, **given}, twice)
        if program.order > 1:
            return self._with_second_derivatives(run, given)
        for index in self.forwards:
            read_later = {name for node in program.nodes[index + 1 :] for name in node.inputs}
            results = run.forward(index, run.values)
            run.values |= {
                name: self.as_required(y) if name in read_later else y for name, y in results.items()
            }
        seeds = [(name, run.values[upstream_name(name)]) for name in program.sources]
        if twice:
            backpropagate(self.links, seeds, self.wrt, run.backward, _sum)
        for name, found in zip(self.wrt, backpropagate(self.links, seeds, self.wrt, run.backward, _sum)):
            run.values[gradient_name(name)] = run.zeros(name) if found is None else found
        outcome = outcome_of(self.arrays, program, given, run.values, tuple(run.buffers.overruns()))
        return replace(outcome, waived=self.waived)

    def _with_second_derivatives(self, run: "_Run", given: Values) -> Outcome:
        program = self.program
        returns = list(dict.fromkeys(program.sources + program.outputs))

        def forward(*varied: Any) -> list[Any]:
            values = {**run.values, **dict(zip(program.wrt, varied))}
            for index in self.forwards:
                values |= run.forward(index, values)
            return [values[name] for name in returns]

        if self.waived:
            raise Unsupported("second derivatives need the gradient of every input")
        outputs, gradients = by_autodiff(self.arrays, program, forward, run.values)
        values = run.values | dict(zip(returns, outputs)) | gradients
        return outcome_of(self.arrays, program, given, values, tuple(run.buffers.overruns()))

    def as_required(self, tensor: Any) -> Any:
        """One kernel's result, such as a view, as the next one can take it."""
        if (
            tensor is None
            or not self.requires
            or not unmet(array := self.arrays.array(tensor), self.requires)
        ):
            return tensor
        return self.arrays.tensor(placed(array))


class _Run:
    def __init__(self, chain: Chain, values: Values, twice: bool) -> None:
        self.chain, self.program, self.values, self._twice = chain, chain.program, values, twice
        self.buffers, self._saved = Buffers(chain.arrays), dict[int, Any]()
        self._rewinds: dict[int, Callable[[], None]] = {}  # to the random numbers that each node first had
        self._seen: dict[int, Values] = {}  # each forward kernel's operands and results, as it left them

    def forward(self, index: int, values: Values) -> Values:
        node, (kernel, _, autograd, contract) = self.program.nodes[index], self.chain.forwards[index]
        if autograd and self.program.wrt:
            self._rewinds.setdefault(index, self.chain.arrays.mark_generators())()
        values = self._expendable(node, contract, values)
        extras: Values = {"outputs": len(node.outputs)}
        if declares(kernel, "out"):
            extras["out"] = _per_output(node, [self._output_buffer(index, name) for name in node.outputs])
        returned = call_kernel(kernel, node, values, **extras)
        results, self._saved[index] = returned if isinstance(returned, Saved) else (returned, None)
        named = named_results(node, extras.get("out", results))
        self._seen[index] = {**values, **named}
        return {name: self._narrowed(index, name, y) for name, y in named.items()}

    def _expendable(self, node: Node, contract: Contract, values: Values) -> Values:
        """Its operands, with a copy of each that it may overwrite, since others may still need that."""
        aliased = self.program.aliases.values()
        copied = {
            x for place, x in enumerate(node.inputs) if place in contract.may_modify and x not in aliased
        }
        return {x: self.chain.arrays.copy(values[x]) if x in copied else values[x] for x in node.inputs if x}

    def _own_type(self, index: int, name: str) -> TensorType:
        """Of an output as its kernel has it."""
        kind, forward = self.program.types[name], self.chain.forwards.get(index)
        place = self.program.nodes[index].outputs.index(name)
        return kind._replace(dtype=forward.contract.output_dtype(place, kind.dtype)) if forward else kind

    def _narrowed(self, index: int, name: str, y: Any) -> Any:
        """An output that is wider than the operator's, as declared, is judged once rounded to that."""
        if not self.program.valid or (own := self._own_type(index, name)) == self.program.types[name]:
            return y
        is_as_declared = dtypes.name_of(self.chain.arrays.array(y)) == own.dtype
        return self.chain.arrays.cast(y, self.program.types[name].dtype) if is_as_declared else y

    def _output_buffer(self, index: int, name: str) -> Any:
        types, source = self.program.types, self.program.aliases.get(name)
        if source and types[source] == types[name]:
            return self.values[source]
        return self.buffers.out(name, *self._own_type(index, name)) if name else None

    def backward(self, index: int, grads: Sequence[Any], wanted: Sequence[int]) -> list[Any]:
        node, (kernel, _, autograd, contract) = self.program.nodes[index], self.chain.backwards[index]
        arrays, forward = self.chain.arrays, self.chain.forwards.get(index)
        grads = list(map(self.chain.as_required, grads))
        if contract.may_modify_upstream or (forward and forward.contract.may_modify_upstream):
            grads = [None if g is None else arrays.copy(g) for g in grads]
        if autograd:
            return self._by_autograd(index, grads, [node.inputs[place] for place in wanted])
        seen = self._seen.get(index, self.values)
        needs = tuple(place in wanted for place in range(len(lookup(node.op).padded(node.inputs))))
        grad = _per_output(node, [self._upstream(index, y, g) for y, g in zip(node.outputs, grads)])
        outputs = _per_output(node, list(map(seen.get, node.outputs)))
        extras = {"outputs": outputs, "needs": needs, "saved": self._saved.get(index)}
        if declares(kernel, "out"):
            out = tuple(
                self._gradient_buffer(node.inputs[i]) if need else None for i, need in enumerate(needs)
            )
            extras["out"] = out[0] if len(lookup(node.op).padded(())) == 1 else out
        returned = extras.get(
            "out", call_kernel(kernel, node, self._expendable(node, contract, seen), grad, **extras)
        )
        if returned is None:
            raise Unsupported(f"{RETURNED_NONE}: its {node.op} gives no gradient")
        parts = returned if isinstance(returned, tuple | list) else (returned,)
        for place in wanted:
            if place >= len(parts) or parts[place] is None:
                raise Unsupported(f"its {node.op} gives no gradient for {node.inputs[place]}")
        return [parts[place] for place in wanted]

    def _upstream(self, index: int, name: str, grad: Any) -> Any:
        if not name or grad is None:
            return self.chain.arrays.zeros(self._own_type(index, name)) if name else None
        own = self._own_type(index, name)
        return grad if own == self.program.types[name] else self.chain.arrays.cast(grad, own.dtype)

    def _gradient_buffer(self, name: str) -> Any:
        return self.buffers.out(gradient_name(name), *self.program.types[name])

    def _by_autograd(self, index: int, grads: Sequence[Any], wanted: Sequence[str]) -> list[Any]:
        """A value that is read twice gets its whole gradient at the first place."""
        upstream = {y: g for y, g in zip(self.program.nodes[index].outputs, grads) if g is not None}
        primals = {name: self.values[name] for name in wanted}

        def forward(*varied: Any) -> list[Any]:
            results = self.forward(index, {**self.values, **dict(zip(primals, varied))})
            return [results[name] for name in (*upstream, *others)]

        # It runs the kernel again. One that draws by itself must be judged for the outputs of that run.
        node, arrays = self.program.nodes[index], self.chain.arrays
        is_alone = len(self.program.nodes) == 1 and (lookup(node.op).draws or lookup(node.op).is_followed)
        others = [y for y in node.outputs if y and y not in upstream] if is_alone else []
        differentiate = arrays.differentiate_twice if self._twice else arrays.differentiate
        outputs, found = differentiate(forward, [*primals.values()], [*upstream.values()])
        if is_alone:
            self.values.update(zip((*upstream, *others), outputs))
        by_name = dict(zip(primals, found))
        for name in (name for name, gradient in by_name.items() if gradient is None):
            raise Unsupported(f"its {self.program.nodes[index].op} gives no gradient for {name}")
        return [by_name.pop(name, None) for name in wanted]

    def zeros(self, name: str) -> Any:
        return self.chain.arrays.zeros(self.program.types[name]) if name else None


def _link(node: Node, program: Program) -> Link:
    outputs = ((name, program.types[name].dtype if name else "") for name in node.outputs)
    return link(lookup(node.op, node.opset), node.inputs, outputs)


def _sum(first: Any, *others: Any) -> Any:
    return sum(others, first)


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
    arrays = {**program.constants, **program.inputs}
    found = [
        program.types[x].dtype if x in program.types else dtypes.name_of(arrays[x]) if x in arrays else None
        for x in names
    ]
    return next((t for t in found if lookup(node.op).is_users and t in dtypes.FLOATS), found[0])
