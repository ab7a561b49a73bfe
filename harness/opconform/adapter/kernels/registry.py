"""`Kernels`: where a user's functions are registered."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from opconform import dtypes as known_dtypes
from opconform import ops
from opconform.adapter.backend import Backend, Compiled, Unsupported
from opconform.adapter.eager import EagerBackend, Kernel
from opconform.adapter.kernels.binding import bound
from opconform.adapter.kernels.chain import Chain, NumpyArrays, Registered
from opconform.adapter.kernels.contract import contract_of
from opconform.common.graph import BACKWARD, FORWARD, Program
from opconform.common.suggest import did_you_mean
from opconform.common.variants import PROMISES, REQUIREMENTS, declared
from opconform.ops.accuracy.precision import FULL, Precision
from opconform.ops.core.scope import left_out
from opconform.ops.core.signature import parameters_of

F = TypeVar("F", bound=Kernel)
Words = str | Sequence[str]


class Kernels(Backend):
    """A backend made of decorated functions on NumPy arrays or, with `arrays="torch"`, on torch tensors.

    `version` is what known failures refer to. `precision` is for every kernel that declares none itself,
    and so are `requires` and `promises`. Without `thorough`, each check calls a kernel once.
    """

    def __init__(
        self,
        name: str,
        arrays: str = "numpy",
        device: str = "cpu",
        *,
        version: str = "",
        precision: Precision = FULL,
        max_workers: int | None = None,
        requires: Words = (),
        promises: Words = (),
        thorough: bool = True,
    ) -> None:
        self.thorough = thorough
        self.narrow_dtypes, self.max_order = known_dtypes.NARROW, 2  # each kernel says for itself
        self._requires = declared("requires", requires, REQUIREMENTS)
        self._promises = declared("promises", promises, PROMISES)
        self.name, self.version, self.device = name, version, device
        self._arrays = _arrays_of(arrays, device)
        self.max_workers = max_workers or self._arrays.max_workers
        self.hardware, self.engine = self._arrays.hardware, self._arrays.engine
        self._declared = {"*": precision}
        self.precision = self._declared
        self._kernels: dict[tuple[str, str], list[Registered]] = {}

    def forward(
        self,
        op: str,
        dtypes: Sequence[Any] | None = None,
        *,
        autograd: bool = False,
        max_order: int = 1,
        precision: Precision | None = None,
        may_modify: Sequence[str | int] = (),
        no_gradient: Sequence[str | int] = (),
        output_dtypes: Mapping[str | int, Any] | None = None,
        requires: Words | None = None,
        promises: Words | None = None,
    ) -> Callable[[F], F]:
        """With `autograd`, the backward pass is the framework's own differentiation of the function, and
        `max_order=2` says that this can be differentiated in turn.

        `may_modify` lists the inputs that it may overwrite, and "upstream"; `no_gradient` those that get no
        gradient. `output_dtypes` has the outputs that it gives in a wider float than the operator does.
        """
        if autograd and isinstance(self._arrays, NumpyArrays):
            raise ValueError('autograd=True needs Kernels(..., arrays="torch")')
        if max_order not in (1, 1 + autograd):
            raise ValueError("max_order is 1, or 2 with autograd=True")
        if precision:
            self._declared[operator_name(op)] = precision
        terms = may_modify, no_gradient, output_dtypes
        return self._registrar(op, FORWARD, dtypes, autograd * max_order, requires, promises, *terms)

    def backward(
        self,
        op: str,
        dtypes: Sequence[Any] | None = None,
        *,
        may_modify: Sequence[str | int] = (),
        no_gradient: Sequence[str | int] = (),
        requires: Words | None = None,
        promises: Words | None = None,
    ) -> Callable[[F], F]:
        return self._registrar(op, BACKWARD, dtypes, 0, requires, promises, may_modify, no_gradient)

    def _registrar(
        self,
        op: str,
        direction: str,
        dtypes: Sequence[Any] | None,
        autograd: int,
        requires: Words | None,
        promises: Words | None,
        *terms: Any,
    ) -> Callable[[F], F]:
        name = operator_name(op)
        usual = known_dtypes.EVERY if ops.lookup(name).is_users else known_dtypes.ALL
        takes = usual if dtypes is None else _dtype_names(dtypes)
        required = self._requires if requires is None else declared("requires", requires, REQUIREMENTS)
        promised = self._promises if promises is None else declared("promises", promises, PROMISES)

        def register(function: F) -> F:
            fitted = bound(function, ops.lookup(name), direction)
            own_names = [p.name for p in parameters_of(fitted) or () if p.kind <= p.POSITIONAL_OR_KEYWORD]
            contract = contract_of(ops.lookup(name), own_names[direction == BACKWARD :], *terms)
            kernel = Registered(
                fitted, takes, autograd, replace(contract, requires=required, promises=promised)
            )
            self._kernels.setdefault((name, direction), []).insert(0, kernel)  # the latest that fits is used
            return function

        return register

    def compile(self, program: Program) -> Compiled:
        return Chain(program, self._kernels, self._arrays)

    def release(self) -> None:
        self._arrays.release()

    def explain(self, error: Exception) -> Exception:
        if isinstance(error, NotImplementedError):
            return Unsupported(str(error))
        harness = Path(__file__).parents[2]
        frames = traceback.extract_tb(error.__traceback__)
        if frame := next((f for f in frames if not Path(f.filename).is_relative_to(harness)), None):
            error.add_note(f"at {Path(frame.filename).name}:{frame.lineno}: {frame.line}")
        return error


def operators_of(backend: Backend) -> frozenset[str] | None:
    """All that it has a kernel for; None for a backend that must be asked graph by graph."""
    return frozenset(op for op, _ in backend._kernels) if type(backend) is Kernels else None


def _arrays_of(framework: str, device: str) -> EagerBackend:
    """The framework's own adapter already knows how to make its tensors and differentiate."""
    if framework == "numpy":
        if device != "cpu":
            raise ValueError(f'NumPy arrays cannot be on {device}; use arrays="torch"')
        return NumpyArrays()
    for entry in metadata.entry_points(group="opconform.backends", name=framework):
        if issubclass(adapter := entry.load(), EagerBackend):
            return adapter() if device == "cpu" else adapter(device=device)
    raise ValueError(f'arrays must be "numpy" or "torch", not {framework!r}')


def operator_name(spelling: str) -> str:
    if not isinstance(spelling, str):
        raise TypeError('name the operator, as in @backend.forward("Softmax")')
    for name in ops.names():
        if name.lower() == spelling.lower():
            return name
    raise ValueError(
        left_out(spelling) or f"unknown operator {spelling}{did_you_mean(spelling, ops.names())}"
    )


def _dtype_names(given: Sequence[Any]) -> tuple[str, ...]:
    return tuple(map(known_dtypes.named, [given] if isinstance(given, str) else given))
