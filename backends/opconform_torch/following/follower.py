"""Runs a torch function for real, and does each of its operations on opconform's Tensors too."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch.utils._pytree import tree_map_only
from torch.utils.weak import WeakIdKeyDictionary

from opconform import CannotFollow, Tensor, dtypes
from opconform.dtypes import Array
from opconform_torch import gpus
from opconform_torch.arrays import array_of, as_complex, as_real, host_tensor
from opconform_torch.following import rules
from opconform_torch.following.calls import Calls, unobserved
from opconform_torch.following.factorisations import aligned_with, norms_of
from opconform_torch.following.operation import OnArrays, Operation, real_dtype, tensors_in, users_line
from opconform_torch.following.outside import Leaving, Outside
from opconform_torch.following.positions import idle_windows
from opconform_torch.following.rules.pairs import Pair
from opconform_torch.following.storages import Storages
from opconform_torch.following.widening import Mode
from opconform_torch.objects import is_wrapper, where_in_memory
from opconform_torch.windows import Window

_KEYS = torch._C.DispatchKey
_COMPOSITE = _KEYS.CompositeImplicitAutograd
_EMPTY = ("empty", "empty_like", "new_empty", "empty_strided", "new_empty_strided", "empty_permuted")
_ON_PLAIN_TENSORS = "Write the reference on plain tensors, such as a dequantised weight"


class Follower(Mode):
    """It works below autograd, where attention, norms and losses arrive whole.

    `notebook` is the harness's evaluator. `capture` gives the Tensor for one that the function brings itself.
    `known` are those that it may bring, each of which is captured by itself though they share a storage.
    """

    def __init__(
        self,
        notebook: Any,
        capture: Callable[[torch.Tensor], Tensor],
        outside: Outside,
        generators: Any,
        known: Iterable[torch.Tensor] = (),
    ) -> None:
        super().__init__()
        self._notebook, self._capture, self._outside = notebook, capture, outside
        self._storages, self._generators = Storages(notebook), generators
        self._detached = WeakIdKeyDictionary()  # views that no gradient passes through
        self._places = WeakIdKeyDictionary()  # where each captured tensor was in memory
        self._known: dict[int, dict[int, torch.Tensor]] = {}
        for x in (x for x in known if x.layout == torch.strided):
            self._known.setdefault(x.untyped_storage()._cdata, {})[id(x)] = x
        self._addressed = WeakIdKeyDictionary()  # storages that are read at an offset of the function's own
        self._from_numpy: list[torch.Tensor] = []
        self.obstacle_to_gradients = ""

    # For the harness.

    def give(self, tensor: torch.Tensor, value: Tensor) -> None:
        """Says what an input holds, which has a gradient if it is a float."""
        self._enter(tensor, value, True)

    def meet(self, tensor: torch.Tensor) -> None:
        """Captures it, if it is new."""
        if is_wrapper(type(tensor)):
            raise CannotFollow(f"{users_line()}: {_only_wraps(tensor)}. {_ON_PLAIN_TENSORS}")
        if real_dtype(tensor) and tensor in self._storages:
            return
        self._storages.adopt(tensor)
        sharing = {**self._known.pop(tensor.untyped_storage()._cdata, {})} or {id(tensor): tensor}
        # A view of another has its gradient through that one. Where they overlap, the last entered counts.
        apart = [x for x in sharing.values() if x.is_leaf or id(x._base) not in sharing]
        for x in sorted(apart, key=lambda x: x.requires_grad):
            self._enter(x, self._capture(x), x.requires_grad)
            self._places[x] = where_in_memory(x)
            if not x.requires_grad and any(other.requires_grad for other in apart):
                self._detached[x] = True
            if x.is_leaf and x._backward_hooks:
                code = getattr(next(iter(x._backward_hooks.values())), "__code__", None)
                self.hooked(f"{code.co_filename}:{code.co_firstlineno}" if code else users_line())

    def call(self, function: Callable[[], Any], with_gradients: bool = True) -> Any:
        with (
            torch.set_grad_enabled(with_gradients),
            Calls(self).everywhere(),
            torch._C._AutoDispatchBelowAutograd(),
            self.applied(),
        ):
            returned = function()
        self._storages.verify_all()
        return returned

    def result(self, value: Any) -> Tensor | None:
        """Of a tensor, a NumPy array or a number, once the function has returned. None if nothing tells."""
        if isinstance(value, torch.Tensor):
            with torch.enable_grad():
                return self._value(value)
        array = np.asarray(value)
        for tensor in self._from_numpy:
            if array_of(tensor).__array_interface__ == array.__array_interface__:
                return self._notebook.detached(self._value(tensor))
        found = self._outside.as_it_left(array)
        if not dtypes.is_float(dtype := dtypes.name_of(array)):
            return self._notebook.constant(array.copy(), dtype) if found is None else found.to(dtype)
        if found is None and (found := self._outside.entering(array)) is not None:
            found = found.to(dtype if isinstance(value, np.ndarray) else "float32")
        return None if found is None else self._notebook.detached(found)

    def has_changed(self, tensor: torch.Tensor) -> bool:
        has_moved = tensor in self._places and self._places[tensor] != where_in_memory(tensor)
        return has_moved or (self._has(tensor) and self._storages[tensor].is_written)

    def is_recorded(self, tensor: torch.Tensor) -> bool:
        """Whether autograd would take a gradient of it, and not only by it."""
        return self.varies(tensor) and not (tensor.is_leaf and tensor.requires_grad)

    def is_addressed(self, tensor: torch.Tensor) -> bool:
        """Whether what the function does depends on where in its storage the tensor lies."""
        return self._has(tensor) and tensor.untyped_storage() in self._addressed

    # For `Calls`.

    def varies(self, tensor: torch.Tensor) -> bool:
        """Whether autograd would have it require a gradient."""
        if not self._has(tensor) or tensor in self._detached:
            return False
        return self._storages[tensor].varies and (tensor.is_floating_point() or tensor.is_complex())

    def cut_off(self, tensor: torch.Tensor) -> None:
        self._detached[tensor] = True

    def expose(self, tensor: torch.Tensor) -> None:
        with unobserved():
            self.meet(tensor)
            self._storages.exposed(tensor)

    def as_it_leaves(self, tensor: torch.Tensor, in_python: bool) -> torch.Tensor:
        """`in_python` says that it becomes Python's floats, and not an array that computes in its dtype."""
        self.expose(tensor)
        if self._storages[tensor].is_constant:
            return tensor
        self._storages.verify(tensor)
        value, real = self._notebook.detached(self._value(tensor)), array_of(as_real(tensor)).copy()
        self._notebook.steers(value)
        exact = self._notebook.at_hand(self._value(tensor)) if in_python else None
        is_exact = exact is not None and np.array_equal(
            dtypes.widest(exact), dtypes.widest(real), equal_nan=True
        )
        is_traced = dtypes.is_float(value.dtype) and not is_exact
        other = self._outside.leaving(Leaving(value, real, users_line(), is_traced))
        if other is None:
            return tensor
        nudged = host_tensor(np.asarray(other))
        nudged = as_complex(nudged) if tensor.is_complex() else nudged
        return nudged if in_python else nudged.to(tensor.device, tensor.dtype)

    def assign(self, tensor: torch.Tensor, data: torch.Tensor) -> None:
        """`tensor.data = data`, after which its gradient still goes where it went."""
        with unobserved():
            self.meet(tensor)
            self.meet(data)
            old = self._storages.read(tensor) if self.varies(tensor) else None
            tensor.data = data
            if old is not None and (new := self._storages.read(data)).shape == old.shape:
                if not self.varies(data):
                    self._detached[data] = True
                self._enter(tensor, self._notebook.in_place_of(old.to(new.dtype), new), True)

    def hooked(self, line: str) -> None:
        self.obstacle_to_gradients = self.obstacle_to_gradients or (
            f"{line}: a gradient hook cannot be followed. Write it as a torch.autograd.Function, or pass "
            "backward=False"
        )

    def custom_function(self, operation: Operation) -> Any:
        """Its gradient need not be that of its forward, so it is one opaque step."""
        if wrappers := [x for x in operation.operands if is_wrapper(type(x))]:
            if torch.is_grad_enabled() and any(map(self.varies, operation.operands)):
                self.obstacle_to_gradients = self.obstacle_to_gradients or (
                    f"{users_line()}: {_only_wraps(wrappers[0])}, so the gradient of {operation.name} "
                    f"cannot be followed. {_ON_PLAIN_TENSORS}, or pass backward=False"
                )
            return operation.run()
        with unobserved():
            for operand in operation.operands:
                self.meet(operand)
                self._storages.verify(operand)
            if torch.is_grad_enabled() and any(map(self.varies, operation.operands)):
                return self._as_one_step(operation)
        return operation.run()

    # Following.

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if any(map(is_wrapper, types)):
            return NotImplemented  # it comes back as operations on the tensors inside
        with torch._C.DisableTorchFunction():
            return self._dispatched(func, args, kwargs or {})

    def _dispatched(self, func: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        schema = func._schema
        given = {**dict(zip((argument.name for argument in schema.arguments), args)), **kwargs}
        changed = [a.name for a in schema.arguments if a.alias_info and a.alias_info.is_write]
        written = (
            [] if torch.Tag.inplace_view in func.tags else tensors_in([given.get(name) for name in changed])
        )
        operation = Operation(str(func.overloadpacket), func, args, kwargs, written)
        name = func.overloadpacket.__name__ if func.namespace == "aten" else ""
        if name == "lift_fresh":  # of torch.tensor(…) and torch.from_numpy(…)
            self._come_in(args[0])
            return operation.run()
        if name == "_to_copy" and not operation.operands:  # vmap casts Python's numbers so
            with self:
                return torch.scalar_tensor(args[0], dtype=given.get("dtype"), device=given.get("device"))
        for operand in operation.operands:
            self.meet(operand)
        self._generators.meet(given.get("generator"))
        if name == "_local_scalar_dense":
            return func(self.as_it_leaves(args[0], in_python=True))
        if name.startswith("as_strided") or name == "set_":
            self._addressed.update((x.untyped_storage(), True) for x in operation.operands)
        if simpler := rules.simpler(name, given):
            with self:
                return simpler()
        rule = rules.fitting(name, given, schema)
        # Not `func.decompose`, which may be a compiler's own algorithm for it.
        is_composite = torch._C._dispatch_has_kernel_for_dispatch_key(func.name(), _COMPOSITE)
        with _autocast_inside(func) if is_composite else contextlib.nullcontext():
            if rule or not is_composite:
                draws = is_composite and torch.Tag.nondeterministic_seeded in func.tags
                rewind = self._generators.marked() if draws else None
                returned = self._followed(operation, given, rule, may_give_up=is_composite and not written)
                if returned is not NotImplemented:
                    return returned
                if rewind:  # its parts draw the same again
                    rewind()
            with self, _plain_layers(name):
                return func._op_dk(_COMPOSITE, *args, **kwargs)

    def _followed(
        self, operation: Operation, given: Mapping[str, Any], rule: rules.Fitted | None, may_give_up: bool
    ) -> Any:
        operands = operation.operands
        if not operation.function.is_view:
            for x in operands:
                self._storages.verify(x, any(x is y for y in operation.written))
        sources = {x.untyped_storage()._cdata for x in operands}
        varies = torch.is_grad_enabled() and any(map(self.varies, operands))
        on_arrays = OnArrays(operation) if operation.written else None  # before `out` is resized
        returned = operation.run()
        results = operation.results(returned)
        for y in (y for y in results if y.layout != torch.strided):
            real_dtype(y)  # which refuses it
        if not operation.written and all(y.untyped_storage()._cdata in sources for y in results):
            self._note_views(operation, results)
            return returned
        numbers = self._numbers_in(given)
        draws = torch.Tag.nondeterministic_seeded in operation.function.tags
        is_constant = not (numbers or draws) and all(self._storages[x].is_constant for x in operands)
        if self._stands(operation, results, rule, is_constant):
            if not is_constant:
                for x in operands:
                    self._notebook.steers(self._value(x))
            self._notebook.idle_windows.update(idle_windows(operation, results))
            return self._constants(returned, results)
        if operation.name.removeprefix("aten.") in _EMPTY:
            values = [self._notebook.unwritten(real_dtype(y)).expand(Window.of(y).shape) for y in results]
        else:
            with self._notebook.allowing(gpus.allowed(rule.name if rule else "", operands, given)):
                values = self._by_rule(operation, rule, numbers, results) if rule or numbers else []
        if not values and may_give_up:
            return NotImplemented
        if not values and draws:
            raise CannotFollow(
                f"{users_line()}: {operation.name} draws random numbers in a way that has no rule; pass them "
                "in as a tensor"
            )
        if not values:
            values = self._opaque(operation, on_arrays or OnArrays(aligned_with(results, operation)), results)
        for y, value in zip(results, values):
            is_written = any(y is x for x in operation.written)
            self._enter(y, self._unseen_by_autograd(y, value) if is_written else value, varies, is_constant)
            self._storages[y].is_written |= is_written
        return returned

    def _note_views(self, operation: Operation, views: Sequence[torch.Tensor]) -> None:
        operands = operation.operands
        if operation.name in ("aten.detach", "aten.detach_"):
            self._detached.update((y, True) for y in views)
        elif not torch.is_grad_enabled() or any(x in self._detached for x in operands[:1]):
            self._detached.update((y, True) for y in views if not any(y is x for x in operands))

    def _by_rule(
        self,
        operation: Operation,
        rule: rules.Fitted | None,
        numbers: Mapping[str, Tensor],
        results: Sequence[torch.Tensor],
    ) -> list[Tensor]:
        """Empty if the rule declines."""
        if rule and not numbers:
            return rule.values(results, self._operand, self._notebook, self._replace) or []
        with contextlib.suppress(TypeError, AttributeError):
            stand_ins = {name: _Computed(rule.given[name], value) for name, value in numbers.items() if rule}
            rule = rule and replace(rule, given={**rule.given, **stand_ins})
            if rule and (values := rule.values(results, self._operand, self._notebook, self._replace)):
                return values
        raise CannotFollow(
            f"{users_line()}: {operation.name} is given a number that was computed from a rounded one; "
            "keep that in a tensor"
        )

    def _numbers_in(self, given: Mapping[str, Any]) -> dict[str, Tensor]:
        """Those that were computed from what has left torch."""
        floats = {name: x for name, x in given.items() if isinstance(x, float)}
        found = {name: self._outside.entering(np.asarray(x)) for name, x in floats.items()}
        return {name: value for name, value in found.items() if value is not None}

    def _come_in(self, tensor: torch.Tensor) -> None:
        if tensor in self._storages:
            return
        self._constants(None, [tensor])
        if not tensor.untyped_storage().resizable():
            self._from_numpy.append(tensor)
        if tensor.is_floating_point() or tensor.is_complex():
            array: Array = array_of(as_real(tensor)).copy()
            found = self._outside.as_it_left(array) if array.size > 1 else None
            found = self._outside.entering(array) if found is None else found
            if found is not None:
                self._enter(tensor, found.to(real_dtype(tensor)), False)

    def _enter(self, tensor: torch.Tensor, value: Tensor, varies: bool, is_constant: bool = False) -> None:
        is_new = tensor not in self._storages
        record = self._storages.write(tensor, value)
        record.varies |= varies and dtypes.is_float(value.dtype)
        record.is_constant = is_constant and (is_new or record.is_constant)

    def _has(self, tensor: torch.Tensor) -> bool:
        return tensor.layout == torch.strided and not _is_opaque(tensor) and tensor in self._storages

    def _value(self, tensor: torch.Tensor) -> Tensor:
        """What it holds now; a complex number as a pair along a last axis."""
        self.meet(tensor)
        value = self._storages.read(tensor)
        value = value * [1, -1] if tensor.is_conj() else value
        value = -value if tensor.is_neg() else value
        is_cut_off = tensor in self._detached or not torch.is_grad_enabled()
        return self._notebook.detached(value) if self._storages[tensor].varies and is_cut_off else value

    def _unseen_by_autograd(self, written: torch.Tensor, value: Tensor) -> Tensor:
        """After a write that autograd does not record, gradients go where they went before."""
        if not self._storages[written].varies or (torch.is_grad_enabled() and written not in self._detached):
            return value
        return self._notebook.in_place_of(self._storages.read(written), value)

    def _stands(
        self, operation: Operation, results: Sequence[torch.Tensor], rule: Any, is_constant: bool
    ) -> bool:
        """Whether torch's own result can: positions, masks, and whatever decides a shape."""
        if operation.written or any(y.is_floating_point() or y.is_complex() for y in results):
            return False
        if operation.name.removeprefix("aten.") in _EMPTY:
            return False
        return is_constant or (torch.Tag.dynamic_output_shape in operation.function.tags and not rule)

    def _constants(self, returned: Any, results: Sequence[torch.Tensor]) -> Any:
        for y in results:
            self._enter(y, self._notebook.constant(array_of(as_real(y)).copy(), real_dtype(y)), False, True)
        return returned

    def _as_one_step(self, operation: Operation) -> Any:
        """A custom function, which may change its operands, and so gets copies."""
        args, kwargs = tree_map_only(torch.Tensor, _copy_of, (operation.args, operation.kwargs))
        trial = replace(operation, args=args, kwargs=kwargs)
        with torch.no_grad():
            returned = trial.run()
        pairs = list(zip(operation.operands, trial.operands))
        changed = [(x, copy) for x, copy in pairs if not _same_bits(x, copy)]
        operation = replace(operation, written=[x for x, _ in changed])
        originals = {id(copy): x for x, copy in changed}
        returned = tree_map_only(torch.Tensor, lambda y: originals.get(id(y), y.detach().clone()), returned)
        results = operation.results(returned)
        values = self._opaque(operation, OnArrays(operation), results)
        for x, copy in changed:
            x.data.copy_(copy)
        for y, value in zip(results, values):
            self._enter(y, value, True)
        for x, _ in changed:
            self._storages[x].is_written = True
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
                else self._value(x)
                for x in operation.operands
            ]
            values = [
                notebook.opaque(operation.name, inputs, real_dtype(y), wide.output(i), norms_of(operation))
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
        if isinstance(nested, _Computed):
            return self._notebook.detached(nested.value)
        return tree_map_only(
            torch.Tensor, lambda x: Pair.of(self._value(x)) if x.is_complex() else self._value(x), nested
        )

    def _replace(self, tensor: torch.Tensor, value: Tensor) -> None:
        """For a change that an operation's schema does not own up to."""
        self._enter(tensor, value, False)
        self._storages[tensor].is_written = True


class _Computed(float):
    """A number to torch, whose rules of promotion differ for tensors, and a Tensor to a rule."""

    value: Tensor

    def __new__(cls, number: float, value: Tensor) -> "_Computed":
        computed = super().__new__(cls, number)
        computed.value = value
        return computed


def _copy_of(x: torch.Tensor) -> torch.Tensor:
    return x.detach().clone().requires_grad_(x.requires_grad)


def _same_bits(a: torch.Tensor, b: torch.Tensor) -> bool:
    return array_of(as_real(a)).tobytes() == array_of(as_real(b)).tobytes()


def _only_wraps(tensor: torch.Tensor) -> str:
    return f"{type(tensor).__name__} only wraps other tensors"


def _is_opaque(tensor: torch.Tensor) -> bool:
    """Whether it has no storage of its own."""
    return is_wrapper(type(tensor)) or torch._C._functorch.is_functorch_wrapped_tensor(tensor)


@contextlib.contextmanager
def _autocast_inside(func: Any) -> Iterator[None]:
    """A mode is called with autocast off. It is on for the parts of an operation that it leaves alone."""
    keys = (_KEYS.AutocastCPU, _KEYS.AutocastCUDA, _KEYS.AutocastXPU, _KEYS.AutocastMPS)
    with torch.overrides.enable_reentrant_dispatch():
        enabled = [key for key in keys if not torch._C._dispatch_tls_is_dispatch_key_excluded(key)]
    with contextlib.ExitStack() as stack:
        for key in enabled:
            if not torch._C._dispatch_has_kernel_for_dispatch_key(func.name(), key):
                stack.enter_context(torch._C._SetExcludeDispatchKeyGuard(key, False))
        yield


@contextlib.contextmanager
def _plain_layers(name: str) -> Iterator[None]:
    """oneDNN would take a whole layer of an LSTM as one operation, which has no rule and no float64."""
    was_enabled = torch._C._get_mkldnn_enabled()
    torch._C._set_mkldnn_enabled(was_enabled and name != "lstm")
    try:
        yield
    finally:
        torch._C._set_mkldnn_enabled(was_enabled)
