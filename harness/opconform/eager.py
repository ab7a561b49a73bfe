"""The base for frameworks that run one operator at a time, so that their adapters are just tables."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.backend import DECOMPOSED, NATIVE, Backend, Compiled, Outcome, Unsupported
from opconform.dtypes import Array
from opconform.graph import Node, Program, gradient_name, upstream_name
from opconform.ops import lookup
from opconform.ops.core.signature import call_with, keywords, positions
from opconform.reference.recorder import decompose

Kernel = Callable[..., Any]
Values = dict[str, Any]


class EagerBackend(Backend):
    """A kernel takes the operator's inputs by position, None where absent, then the attributes that it
    declares as keyword-only parameters, defaults filled in. It may also declare `outputs`, the number
    wanted. A node that sets an attribute which its kernel does not declare is unsupported.

    A composite with no kernel is decomposed, and so is an operator's older meaning.
    """

    kernels: Mapping[str, Kernel]
    # Used where a case asks for an output in an input's memory; passed `into`, output index -> input index.
    in_place_kernels: Mapping[str, Kernel] = MappingProxyType({})

    def tensor(self, array: Array) -> Any:
        """The framework's tensor, on the array's own memory and with its strides if that can be."""
        raise NotImplementedError

    def array(self, tensor: Any) -> Array:
        raise NotImplementedError

    def address(self, tensor: Any) -> tuple[int, int] | None:
        """The range of memory that holds a tensor. None says that `array` gives a view that shows it."""
        return None

    def differentiate(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        """`forward(*primals)`, and the primals' gradients.

        `upstream` belongs to the first of `forward`'s results; the rest get none.
        """
        raise NotImplementedError

    def compile(self, program: Program) -> Compiled:
        return _Walk(self, program)


def own_kernel(kernels: Mapping[str, Kernel], node: Node) -> Kernel:
    """The kernel that can run `node` as it stands, or Unsupported."""
    if node.op not in kernels:
        raise Unsupported(f"it has no {node.op}")
    operator, kernel = lookup(node.op, node.opset), kernels[node.op]
    if operator is not lookup(node.op):
        raise Unsupported(f"{node.op} had another meaning at opset {node.opset}")
    declared = keywords(kernel)
    for name, value in node.attrs.items():
        if declared is not None and name not in declared and not _is_default(value, operator.defaults[name]):
            raise Unsupported(f"its {node.op} does not take {name}")
    return kernel


def _is_default(value: Any, default: Any) -> bool:
    return default is not None and bool(value == default)


class _Walk(Compiled):
    def __init__(self, backend: EagerBackend, program: Program) -> None:
        self.backend = backend
        self.program = decompose(program, self._has)
        self.via = NATIVE if self.program is program else DECOMPOSED
        self.steps = [(node, *self._kernel(node)) for node in self.program.nodes]
        self.constants = {name: backend.tensor(array) for name, array in self.program.constants.items()}

    def _has(self, node: Node) -> bool:
        return node.op in self.backend.kernels and lookup(node.op, node.opset) is lookup(node.op)

    def _kernel(self, node: Node) -> tuple[Kernel, dict[int, int]]:
        aliases = self.program.aliases
        into = {
            i: node.inputs.index(aliases[y])
            for i, y in enumerate(node.outputs)
            if aliases.get(y, 0) in node.inputs
        }
        in_place = into and node.op in self.backend.in_place_kernels
        return own_kernel(self.backend.in_place_kernels if in_place else self.backend.kernels, node), into

    def walk(self, values: Values, added: Values) -> Values:
        """Every value of the graph. `added` is added to intermediate values as they are made."""
        values = {**self.constants, **values}
        for node, kernel, into in self.steps:
            operator = lookup(node.op, node.opset)
            operands = operator.padded([values[name] if name else None for name in node.inputs])
            settings = {**operator.settings(node.attrs, operands), "outputs": len(node.outputs), "into": into}
            results = call_with(kernel, taken_by(kernel, node, operands), settings)
            results = results if isinstance(results, tuple | list) else (results,)
            for index, name in enumerate(node.outputs):
                if name and (index >= len(results) or results[index] is None):
                    raise Unsupported(
                        f"its {node.op} has no output {operator.signature().output_at(index).name}"
                    )
                if name:
                    values[name] = results[index] + added[name] if name in added else results[index]
        return values

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        backend, program = self.backend, self.program
        given = {name: backend.tensor(array) for name, array in inputs.items()}
        values = self._with_gradients(given) if program.wrt else self.walk(given, {})
        shared = None
        if program.aliases:
            ranges = {
                name: backend.address(values[name]) for pair in program.aliases.items() for name in pair
            }
            if all(ranges.values()):
                shared = [(y, x) for y, x in program.aliases.items() if _overlap(ranges[y], ranges[x])]
        return Outcome(
            {name: backend.array(values[name]) for name in program.results},
            {name: backend.array(tensor) for name, tensor in given.items()},
            shared,
        )

    def _with_gradients(self, given: Values) -> Values:
        program = self.program
        names = list(dict.fromkeys(program.sources + program.outputs))

        def forward(*primals: Any) -> list[Any]:
            varied = dict(zip(program.wrt, primals))
            added = {name: varied.pop(name) for name in program.wrt if name not in given}
            values = self.walk({**given, **varied}, added)
            return [values[name] for name in names]

        def zeros(name: str) -> Any:
            # An intermediate value's gradient is that of a zero added to it, which any autodiff can give.
            kind = program.types[name]
            return self.backend.tensor(np.zeros(kind.shape, dtypes.NUMPY[kind.dtype]))

        primals = [given[name] if name in given else zeros(name) for name in program.wrt]
        upstream = [given[upstream_name(name)] for name in program.sources]
        outputs, gradients = self.backend.differentiate(forward, primals, upstream)
        return {**dict(zip(names, outputs)), **dict(zip(map(gradient_name, program.wrt), gradients))}


def taken_by(kernel: Kernel, node: Node, operands: Sequence[Any]) -> Sequence[Any]:
    """`operands` without the trailing ones that the kernel has no parameter for, which must be absent."""
    limit = positions(kernel)
    if limit is None:
        return operands[: len(node.inputs)]
    for index, operand in enumerate(operands[limit:], limit):
        if operand is not None:
            port = lookup(node.op, node.opset).signature().input_at(index)
            raise Unsupported(f"its {node.op} does not take the input {port.name}")
    return operands[:limit]


def _overlap(a: Any, b: Any) -> bool:
    return bool(a[0] < b[1] and b[0] < a[1])


def gather_tables(package: str, table: str) -> dict[str, Kernel]:
    """The dictionaries called `table` in a package's modules, as one."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    modules = (importlib.import_module(module.name) for module in found)
    return {name: kernel for module in modules for name, kernel in getattr(module, table, {}).items()}
