"""Runs a torch function for real, and does each of its operations on opconform's Tensors too."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils._pytree import tree_map_only
from torch.utils.weak import WeakIdKeyDictionary

from opconform import CannotFollow, Tensor, dtypes
from opconform_torch.arrays import array_of, as_real
from opconform_torch.following import rules
from opconform_torch.following.memory import Contents, Window
from opconform_torch.following.operation import OnArrays, Operation, real_dtype, tensors_in, users_line
from opconform_torch.following.rules.pairs import Pair

_COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd


class Follower(TorchDispatchMode):
    """It works below autograd, where attention, norms and losses arrive whole.

    `notebook` is the harness's evaluator. `capture` gives the Tensor for one that the function brings itself.
    """

    def __init__(self, notebook: Any, capture: Callable[[torch.Tensor], Tensor]) -> None:
        super().__init__()
        self._notebook, self._capture = notebook, capture
        self._storages = WeakIdKeyDictionary()  # -> Contents
        self._detached = WeakIdKeyDictionary()  # views that no gradient passes through
        self._written = WeakIdKeyDictionary()  # storages
        self._entered = WeakIdKeyDictionary()  # tensors

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or torch imports its compiler, which takes seconds

    def enter(self, tensor: torch.Tensor, value: Tensor, varies: bool) -> None:
        """Says what a tensor holds."""
        storage, window = tensor.untyped_storage(), Window.of(tensor)
        size = storage.nbytes() // dtypes.NUMPY[value.dtype].itemsize
        contents = self._storages.get(storage)
        if contents and window.covers(size):
            contents = None
        if contents is None:
            contents = self._storages[storage] = Contents(size, window, value)
        else:
            self._contents(tensor).write(window, value)
        contents.varies |= varies and dtypes.is_float(value.dtype)
        contents.is_constant, self._entered[tensor] = False, True

    def call(self, function: Callable[[], Any]) -> Any:
        with torch.enable_grad(), self._seeing_functions(), torch._C._AutoDispatchBelowAutograd(), self:
            return function()

    def value(self, tensor: torch.Tensor) -> Tensor:
        """What it holds now; a complex number as a pair along a last axis."""
        self._meet(tensor)
        contents = self._contents(tensor)
        value = contents.read(Window.of(tensor))
        value = value * [1, -1] if tensor.is_conj() else value
        value = -value if tensor.is_neg() else value
        is_cut_off = tensor in self._detached or not torch.is_grad_enabled()
        return self._notebook.detached(value) if contents.varies and is_cut_off else value

    def result(self, tensor: torch.Tensor) -> Tensor:
        """`value`, once the function has returned."""
        with torch.enable_grad():
            return self.value(tensor)

    def has_written(self, tensor: torch.Tensor) -> bool:
        return tensor.untyped_storage() in self._written

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, schema = kwargs or {}, func._schema
        given = {**dict(zip((argument.name for argument in schema.arguments), args)), **kwargs}
        changed = [a.name for a in schema.arguments if a.alias_info and a.alias_info.is_write]
        written = (
            [] if torch.Tag.inplace_view in func.tags else tensors_in([given.get(name) for name in changed])
        )
        operation = Operation(str(func.overloadpacket), func, args, kwargs, written)
        if func is torch.ops.aten.lift_fresh.default:  # of torch.tensor(…)
            return self._constants(operation.run(), args)
        for operand in operation.operands:
            self._meet(operand)
        name = func.overloadpacket.__name__ if func.namespace == "aten" else ""
        if simpler := rules.simpler(name, given):
            with self:
                return simpler()
        rule = rules.fitting(name, given, schema)
        # Not `func.decompose`, which may be a compiler's own algorithm for it.
        is_composite = torch._C._dispatch_has_kernel_for_dispatch_key(func.name(), _COMPOSITE)
        if rule or not is_composite:
            if torch.Tag.nondeterministic_seeded in func.tags and not rule:
                raise CannotFollow(
                    f"{users_line()}: {operation.name} draws random numbers; pass them in as a tensor"
                )
            returned = self._followed(operation, rule, may_give_up=is_composite and not written)
            if returned is not NotImplemented:
                return returned
        with self:
            return func._op_dk(_COMPOSITE, *args, **kwargs)

    def _followed(self, operation: Operation, rule: rules.Fitted | None, may_give_up: bool = False) -> Any:
        if torch.Tag.data_dependent_output in getattr(operation.function, "tags", ()):
            self._note_reading(operation)
        sources = {x.untyped_storage()._cdata for x in operation.operands}
        varies = torch.is_grad_enabled() and any(map(self._varies, operation.operands))
        on_arrays = OnArrays(operation) if operation.written else None  # before `out` is resized
        returned = operation.run()
        results = operation.results(returned)
        if not operation.written and all(y.untyped_storage()._cdata in sources for y in results):
            if not varies or operation.name == "aten.detach":
                self._detached.update(
                    (y, True) for y in results if not any(y is x for x in operation.operands)
                )
            return returned
        if self._is_constant(operation, results, rule):
            return self._constants(returned, results)
        values = rule and rule.values(results, self._operand, self._notebook, self._replace)
        if values is None and may_give_up:
            return NotImplemented
        values = values or self._opaque(operation, on_arrays or OnArrays(operation), results)
        for y, value in zip(results, values):
            self.enter(
                y,
                self._unseen_by_autograd(y, value) if y is next(iter(operation.written), None) else value,
                varies,
            )
        self._written.update((y.untyped_storage(), True) for y in operation.written)
        return returned

    def _unseen_by_autograd(self, written: torch.Tensor, value: Tensor) -> Tensor:
        """After a write that autograd does not record, gradients go where they went before."""
        if not self._contents(written).varies or (torch.is_grad_enabled() and written not in self._detached):
            return value
        return self._notebook.in_place_of(self._contents(written).read(Window.of(written)), value)

    def _is_constant(self, operation: Operation, results: Sequence[torch.Tensor], rule: Any) -> bool:
        """Whether torch's own result can stand: positions, masks, and whatever decides a shape."""
        if operation.written or any(y.is_floating_point() or y.is_complex() for y in results):
            return False
        if torch.Tag.dynamic_output_shape in getattr(operation.function, "tags", ()) and not rule:
            return True
        return all(self._contents(x).is_constant for x in operation.operands)

    def _constants(self, returned: Any, results: Sequence[torch.Tensor]) -> Any:
        for y in results:
            self.enter(y, self._notebook.constant(array_of(as_real(y)).copy(), real_dtype(y)), False)
            self._contents(y).is_constant = not (y.is_floating_point() or y.is_complex())
        return returned

    def _opaque(self, operation: Operation, wide: OnArrays, results: Sequence[torch.Tensor]) -> list[Tensor]:
        notebook = self._notebook
        try:
            if not operation.operands:  # such as linspace, which a kernel may round in its own way
                return [notebook.constant(wide.output(i)([]), real_dtype(y)) for i, y in enumerate(results)]
            outs = tensors_in(operation.kwargs.get("out"))
            inputs = [
                notebook.constant(0, real_dtype(x)).expand(Window.of(x).shape)
                if any(x is y for y in outs)
                else self.value(x)
                for x in operation.operands
            ]
            values = [
                notebook.opaque(operation.name, inputs, real_dtype(y), wide.output(i))
                for i, y in enumerate(results)
            ]
        except ValueError as error:
            raise CannotFollow(
                f"{users_line()}: {operation.name} has no rule, and fails in float64: {error}"
            ) from None
        for index, y in enumerate(results):
            if values[index].shape != Window.of(y).shape:
                if y.is_floating_point() or y.is_complex():
                    how = "has no rule, and gives another shape in float64"
                    raise CannotFollow(f"{users_line()}: {operation.name} {how}")
                values[index] = notebook.constant(array_of(y).copy(), real_dtype(y))  # notes for its backward
        return values

    def _operand(self, nested: Any) -> Any:
        return tree_map_only(
            torch.Tensor, lambda x: Pair.of(self.value(x)) if x.is_complex() else self.value(x), nested
        )

    def _replace(self, tensor: torch.Tensor, value: Tensor) -> None:
        """For a change that an operation's schema does not own up to."""
        self.enter(tensor, value, False)
        self._written[tensor.untyped_storage()] = True

    def _note_reading(self, operation: Operation) -> None:
        if any(x.is_floating_point() and x.frac().any() for x in operation.operands):
            self._notebook.remark(f"the float that is read at {Path(users_line()).name} is taken as exact")

    def _meet(self, tensor: torch.Tensor) -> None:
        storage = tensor.untyped_storage() if real_dtype(tensor) else None
        # Parameters may lie side by side in one storage.
        if storage in self._storages and (
            not isinstance(tensor, torch.nn.Parameter) or tensor in self._entered
        ):
            return
        whole = torch.empty(0, dtype=tensor.dtype, device=tensor.device).set_(storage)
        if storage not in self._storages and not Window.of(tensor).covers(as_real(whole).numel()):
            self._constants(None, [whole])
        self.enter(tensor, self._capture(tensor), tensor.requires_grad)

    def _contents(self, tensor: torch.Tensor) -> Contents:
        contents: Contents = self._storages[tensor.untyped_storage()]
        if contents.dtype != real_dtype(tensor):
            raise CannotFollow(
                f"{users_line()}: it reads the bits of {contents.dtype} as {real_dtype(tensor)}"
            )
        return contents

    def _varies(self, tensor: torch.Tensor) -> bool:
        return self._storages[tensor.untyped_storage()].varies and tensor not in self._detached

    @contextlib.contextmanager
    def _seeing_functions(self) -> Iterator[None]:
        """A custom autograd function's gradient need not be that of its forward, so it is one opaque step."""
        base = torch.autograd.function._SingleLevelFunction

        def apply(function: Any, *args: Any, **kwargs: Any) -> Any:
            operation = Operation(function.__name__, super(base, function).apply, args, kwargs)
            if self not in torch.utils._python_dispatch._get_current_dispatch_mode_stack():
                return operation.run()
            with _disable_current_modes():
                for operand in operation.operands:
                    self._meet(operand)
                if torch.is_grad_enabled() and any(map(self._varies, operation.operands)):
                    returned = tree_map_only(torch.Tensor, torch.clone, operation.run())
                    results = operation.results(returned)
                    for y, value in zip(results, self._opaque(operation, OnArrays(operation), results)):
                        self.enter(y, value, True)
                    return returned
            return operation.run()

        with mock.patch.object(base, "apply", classmethod(apply), create=True):
            yield
