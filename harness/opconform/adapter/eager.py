"""The base for frameworks that run one operator at a time, so that their adapters are just tables."""

import importlib
import pkgutil
import traceback
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Backend, Compiled, Kernel, Outcome, Unsupported, Values
from opconform.common.graph import Node, Program, TensorType, gradient_name, upstream_name
from opconform.common.layouts import strided_copy
from opconform.common.result import DECOMPOSED, NATIVE, RETURNED_NONE
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.ops.core.signature import call_with, keywords, positions
from opconform.reference.recorder import decompose

# Their parts take out the largest element and put it back. Autodiff through both steps leaves a rounding
# residue on that element, which would be our decomposition's error and not the framework's.
_RESCALED = ("GlobalLpPool", "LpPool", "ReduceLogSumExp")


class EagerBackend(Backend):
    """A kernel takes the operator's inputs by position, None where absent, then the attributes that it
    declares as keyword-only parameters, defaults filled in. It may also declare `outputs`, the number
    wanted. A node that sets an attribute which its kernel does not declare is unsupported.

    A composite with no kernel is decomposed, and so is an operator's older meaning.
    """

    kernels: Mapping[str, Kernel]
    # Used where a case asks for an output in an input's memory; passed `into`, output index -> input index.
    in_place_kernels: Mapping[str, Kernel] = MappingProxyType({})
    # If given, the only operators whose results can share an input's memory; for others that is unsupported.
    aliasing: Container[str] | None = None

    def tensor(self, array: Array) -> Any:
        """The framework's tensor, on the array's own memory and with its strides if that can be."""
        raise NotImplementedError

    def array(self, tensor: Any) -> Array:
        raise NotImplementedError

    def copy(self, tensor: Any) -> Any:
        """For a kernel that may overwrite it."""
        return self.tensor(strided_copy(self.array(tensor)))

    def cast(self, tensor: Any, dtype: str) -> Any:
        return self.tensor(dtypes.convert(self.array(tensor), dtype))

    def address(self, tensor: Any) -> tuple[int, int] | None:
        """The range of memory that holds a tensor. None says that `array` gives a view that shows it."""
        return None

    def differentiate(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        """`forward(*primals)`, and the primals' gradients.

        `upstream` belongs to the first of `forward`'s results; the rest get none. A gradient may be None
        where the framework gives none.
        """
        raise NotImplementedError

    def differentiate_twice(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        """The same, with the gradients of a second backward pass from the one forward pass."""
        raise Unsupported("its adapter makes no second backward pass")

    def differentiate_within(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        """As `differentiate`, inside a function that `differentiate` is given. For `max_order = 2`."""
        raise Unsupported("it gives no second derivatives")

    def mark_generators(self) -> Callable[[], None]:
        """What takes the framework's random generators back to where they are now."""
        return lambda: None

    def staged(self, graph: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
        """The whole graph, a function from tensors to tensors, for a compiler to wrap. Called once."""
        return graph

    def zeros(self, kind: TensorType) -> Any:
        return self.tensor(np.zeros(kind.shape, dtypes.NUMPY[kind.dtype]))

    def compile(self, program: Program) -> Compiled:
        return _Walk(self, program)


def require_fit(kernel: Kernel, node: Node, leading: int = 0) -> None:
    """Raise Unsupported unless `kernel` declares all that `node` sets, after `leading` other parameters."""
    operator = lookup(node.op, node.opset)
    if operator is not lookup(node.op):
        raise Unsupported(f"{node.op} had another meaning at opset {node.opset}")
    declared, limit = keywords(kernel), positions(kernel)
    for name, value in node.attrs.items():
        if declared is not None and name not in declared and not _is_default(value, operator.defaults[name]):
            raise Unsupported(f"its {node.op} does not take {name}")
    for index in range(len(node.inputs) if limit is None else max(limit - leading, 0), len(node.inputs)):
        port = operator.signature().input_at(index)
        if node.inputs[index] and (port.optional or port.variadic):
            raise Unsupported(f"its {node.op} does not take the input {port.name}")


def call_kernel(kernel: Kernel, node: Node, values: Values, *leading: Any, **extras: Any) -> Any:
    """After `leading`, it gets as many inputs as it has parameters for, and whichever extras it declares."""
    operator, limit = lookup(node.op, node.opset), positions(kernel)
    operands = operator.padded([values[name] if name else None for name in node.inputs])
    taken = [*leading, *operands][: len(leading) + len(node.inputs) if limit is None else limit]
    return call_with(kernel, taken, {**operator.settings(node.attrs, operands), **extras})


def named_results(node: Node, returned: Any) -> Values:
    results = returned if isinstance(returned, tuple | list) else (returned,)
    for index, name in enumerate(node.outputs):
        if name and (index >= len(results) or results[index] is None):
            lacks = f"its {node.op} gives no {lookup(node.op).signature().output_at(index).name}"
            raise Unsupported(f"{RETURNED_NONE}: {lacks}" if returned is None else lacks)
    return {name: result for name, result in zip(node.outputs, results) if name}


def outcome_of(
    backend: EagerBackend, program: Program, given: Values, values: Values, faults: tuple[str, ...] = ()
) -> Outcome:
    ranges = {name: backend.address(values[name]) for pair in program.aliases.items() for name in pair}
    shared = None
    if ranges and all(ranges.values()):
        shared = [(y, x) for y, x in program.aliases.items() if _overlap(ranges[y], ranges[x])]
    results = {name: backend.array(values[name]) for name in program.results if name in values}
    return Outcome(results, {name: backend.array(tensor) for name, tensor in given.items()}, shared, faults)


def by_autodiff(
    backend: EagerBackend, program: Program, forward: Callable[..., list[Any]], values: Values
) -> tuple[Sequence[Any], Values]:
    """`forward`'s results and all gradients. It takes the program's `wrt`, and gives its sources first."""
    count, upstream = len(program.wrt), list(map(upstream_name, program.sources))

    def filled(names: Sequence[str], found: Sequence[Any]) -> list[Any]:
        kinds = (program.types[name]._replace(shape=tuple(values[name].shape)) for name in names)
        return [backend.zeros(kind) if gradient is None else gradient for kind, gradient in zip(kinds, found)]

    def with_gradients(*varied: Any) -> list[Any]:
        outputs, found = backend.differentiate_within(forward, varied[:count], varied[count:])
        return [*filled(program.wrt, found), *outputs]

    names, varied = list(map(gradient_name, program.wrt)), [values[x] for x in (*program.wrt, *upstream)]
    if program.order == 1:
        outputs, found = backend.differentiate(forward, varied[:count], varied[count:])
        return outputs, dict(zip(names, filled(program.wrt, found)))
    both, found = backend.differentiate(
        with_gradients, varied, [values[upstream_name(name)] for name in names]
    )
    seconds = zip(program.second_gradients, filled([*program.wrt, *upstream], found))
    return both[count:], dict(zip(names, both)) | dict(seconds)


def _is_default(value: Any, default: Any) -> bool:
    return default is not None and bool(value == default)


def _composes(kernel: Kernel, node: Node) -> bool:
    when = getattr(kernel, "composed_when", None)
    return bool(when and call_with(when, node.inputs, {**lookup(node.op).defaults, **node.attrs}))


def _stopping_a_gradient(program: Program) -> Iterator[Node]:
    """The nodes that lie between `wrt` and the sources by an input that the operator gives no gradient."""
    varied, needed = set(program.wrt), set(program.sources)
    for node in reversed(program.nodes):
        if any(y in needed and program.types[y].dtype in dtypes.FLOATS for y in node.outputs if y):
            needed.update(node.inputs)
    for node in program.nodes:
        operator = lookup(node.op, node.opset)
        passes = [operator.differentiates_input(i) for i, x in enumerate(node.inputs) if x in varied]
        floats = {y for y in node.outputs if y and program.types[y].dtype in dtypes.FLOATS}
        if floats & needed and not all(passes):
            yield node
        if any(passes):
            varied |= floats


class _Walk(Compiled):
    def __init__(self, backend: EagerBackend, program: Program) -> None:
        self.backend = backend
        for node in program.nodes:
            if program.wrt and node.op in _RESCALED and node.op not in backend.kernels:
                raise Unsupported(f"it has no {node.op} of its own to differentiate")
            if program.dynamic and not self._has(node):
                raise Unsupported(f"it has no {node.op}, whose decomposition holds for one call only")
        if program.wrt:
            for node in _stopping_a_gradient(program):
                if not self._has(node):
                    raise Unsupported(
                        f"autodiff would pass through the parts of {node.op}, which stops a gradient"
                    )
        if program.dynamic and not set(program.wrt) <= program.inputs.keys():
            raise Unsupported("the gradient of an intermediate value needs its shape beforehand")
        self.program = decompose(program, self._has)
        self.steps = [(node, *self._kernel(node)) for node in self.program.nodes]
        is_own = self.program is program and not any(
            _composes(kernel, node) for node, kernel, _ in self.steps
        )
        self.via, self.lowered = NATIVE if is_own else DECOMPOSED, self.program
        self.constants = {name: backend.tensor(array) for name, array in self.program.constants.items()}
        # An intermediate value's gradient is that of a zero added to it, which any autodiff can give.
        self.added = [name for name in program.wrt if name not in program.inputs]
        self.arguments = [name for name in program.inputs if name not in program.seeded] + self.added
        self.returns = list(dict.fromkeys(program.sources + program.outputs))
        self.graph = backend.staged(self._walk)

    def _has(self, node: Node) -> bool:
        return node.op in self.backend.kernels and lookup(node.op, node.opset) is lookup(node.op)

    def _kernel(self, node: Node) -> tuple[Kernel, dict[int, int]]:
        aliases = self.program.aliases
        into = {
            i: node.inputs.index(aliases[y])
            for i, y in enumerate(node.outputs)
            if aliases.get(y, 0) in node.inputs
        }
        kernel = (into and self.backend.in_place_kernels.get(node.op)) or self.backend.kernels.get(node.op)
        if not kernel:
            raise Unsupported(f"it has no {node.op}")
        require_fit(kernel, node)
        aliasing = self.backend.aliasing
        if aliasing is not None and node.op not in aliasing and any(y in aliases for y in node.outputs):
            raise Unsupported(f"its {node.op} gives no view and does not work in place")
        return kernel, into

    def _walk(self, *arguments: Any) -> list[Any]:
        values = {**self.constants, **dict(zip(self.arguments, arguments))}
        for node, kernel, into in self.steps:
            results = call_kernel(kernel, node, values, outputs=len(node.outputs), into=into)
            for name, result in named_results(node, results).items():
                values[name] = result + values[name] if name in self.added else result
        return [values[name] for name in self.returns]

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        backend, program = self.backend, self.program
        given = {name: backend.tensor(array) for name, array in inputs.items()}
        arguments = {**given, **{name: backend.zeros(program.types[name]) for name in self.added}}

        def forward(*primals: Any) -> list[Any]:
            varied = {**arguments, **dict(zip(program.wrt, primals))}
            return self.graph(*(varied[name] for name in self.arguments))

        if program.wrt:
            outputs, gradients = by_autodiff(backend, program, forward, {**given, **arguments})
        else:
            outputs, gradients = forward(), {}
        results = dict(zip(self.returns, outputs)) | gradients
        return outcome_of(backend, program, given, {**self.constants, **given, **results})


def _overlap(a: Any, b: Any) -> bool:
    return bool(a[0] < b[1] and b[0] < a[1])


def gather_tables(package: str, table: str) -> dict[str, Kernel]:
    """The dictionaries called `table` in a package's modules, as one."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    modules = (importlib.import_module(module.name) for module in found)
    return {name: kernel for module in modules for name, kernel in getattr(module, table, {}).items()}


def raised_in(error: BaseException, *packages: str) -> bool:
    """Whether the Python code that raised `error` is one of `packages`, and so not the adapter's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return bool(frames) and frames[-1].f_globals.get("__name__", "").partition(".")[0] in packages
