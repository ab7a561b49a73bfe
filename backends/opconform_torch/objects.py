"""What torch's modules and tensors hold, for the harness to walk, to copy and to put back."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import torch

from opconform import dtypes
from opconform_torch.arrays import window_on
from opconform_torch.windows import Window

_REGISTERS = ("_parameters", "_buffers", "_modules")
_MACHINERY = ("torch._", "torch.fx", "torch.autograd", "torch.storage", "torch.cuda", "torch.utils")


def is_tensor(value: Any) -> bool:
    """A subclass that only wraps other tensors, as quantised ones do, is an object like any other."""
    return isinstance(value, torch.Tensor) and not (
        is_wrapper(type(value)) or torch.nn.parameter.is_lazy(value)
    )


def has_values(tensor: torch.Tensor) -> bool:
    """Whether its elements can be read and written as an array's."""
    is_special = tensor.is_meta or tensor.is_nested or tensor.layout != torch.strided
    is_known = dtypes.canonical(str(tensor.dtype.to_real())) in dtypes.NUMPY
    return is_tensor(tensor) and is_known and not is_special


def is_wrapper(kind: Any) -> bool:
    return kind.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__


def is_module(value: Any) -> bool:
    return isinstance(value, torch.nn.Module)


def is_parameter(value: Any) -> bool:
    return isinstance(value, torch.nn.Parameter)


def is_machinery(value: Any) -> bool:
    """Whether it is a part of torch's own workings."""
    module = str(type(value).__module__)
    return module == "torch" or module.startswith(_MACHINERY)


@functools.cache
def _of_every_module() -> frozenset[str]:
    return frozenset(vars(torch.nn.Module()))


def module_parts(module: torch.nn.Module) -> dict[str, Any]:
    attributes = {name: x for name, x in vars(module).items() if name not in _of_every_module()}
    return {name: x for register in _REGISTERS for name, x in getattr(module, register).items()} | attributes


def namespaces(value: Any) -> list[dict[str, Any]]:
    """In which a module keeps its parts."""
    return [vars(value), *(getattr(value, name) for name in _REGISTERS)] if is_module(value) else []


def tensor_parts(tensor: torch.Tensor) -> dict[str, Any]:
    attached = {name: x for name, x in vars(tensor).items() if is_tensor(x)}
    return {"grad": tensor.grad, **attached} if tensor.is_leaf else attached


def undoing(tensor: torch.Tensor) -> Callable[[], None]:
    """What it returns undoes assignments and changes of shape, but no write to the elements."""
    if tensor.layout != torch.strided or not tensor.is_leaf:
        return lambda: None
    data, grad, requires_grad, attached = tensor.data, tensor.grad, tensor.requires_grad, dict(vars(tensor))

    def undo() -> None:
        with torch.inference_mode(tensor.is_inference()):
            if not tensor.is_leaf and tensor._base is None:
                tensor.detach_()
            if where_in_memory(tensor) != where_in_memory(data):
                tensor.data = data
            if tensor.is_leaf and tensor.requires_grad != requires_grad:
                tensor.requires_grad_(requires_grad)
            if tensor.is_leaf and tensor.grad is not grad:
                tensor.grad = grad
        vars(tensor).update(attached)

    return undo


def where_in_memory(tensor: torch.Tensor) -> tuple[int, torch.dtype, Window]:
    return tensor.untyped_storage()._cdata, tensor.dtype, Window.of(tensor)


def copies(tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """With the same strides and offsets, sharing memory with each other as these do."""
    storages: dict[int, torch.UntypedStorage] = {}
    copied = {}
    for name, x in tensors.items():
        if x.layout != torch.strided:
            copied[name] = x.detach().clone()
            continue
        x = x.resolve_conj().resolve_neg()
        storage = x.untyped_storage()
        if (own := storages.get(storage._cdata)) is None or x is not tensors[name]:
            own = storages[storage._cdata] = storage.clone()
        copied[name] = window_on(own, x, x.storage_offset(), x.shape, x.stride())
    return copied


def overlaps(tensors: Mapping[str, torch.Tensor]) -> list[tuple[str, str]]:
    """The pairs that share an element. A tensor whose own elements may do so is paired with itself."""
    found, by_storage = [], dict[int, list[str]]()
    for name, x in tensors.items():
        if x.layout == torch.strided and x.numel():
            earlier = by_storage.setdefault(x.untyped_storage()._cdata, [])
            found += [(other, name) for other in earlier if _overlap(tensors[other], x)]
            found += [(name, name)] if Window.of(x).may_repeat else []
            earlier.append(name)
    return found


def _overlap(a: torch.Tensor, b: torch.Tensor) -> bool:
    unit = min(a.element_size(), b.element_size())
    marks = torch.zeros(a.untyped_storage().nbytes() // unit, dtype=torch.bool, device=a.device)

    def of(x: torch.Tensor) -> torch.Tensor:
        units = x.element_size() // unit
        strides = (*(units * stride for stride in x.stride()), 1)
        return marks.as_strided((*x.shape, units), strides, units * x.storage_offset())

    of(a).fill_(True)
    return bool(of(b).any())


def as_argument(copy: torch.Tensor, original: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """`copy` as a function gets it, and the leaf that its gradient arrives at.

    They differ where `original` is no leaf, since the function may then update it in place.
    """
    if type(original) is not torch.Tensor:
        copy = torch.Tensor._make_subclass(type(original), copy)
    vars(copy).update(vars(original))
    for name, part in tensor_parts(original).items():
        if part is not None and part.shape == original.shape == copy.shape:
            setattr(copy, name, part.detach().clone())
    copy.requires_grad_(original.requires_grad)
    if original.is_leaf:
        return copy, copy
    with torch.enable_grad():
        return _InItsPlace.apply(copy), copy


class _InItsPlace(torch.autograd.Function):
    """The same memory, as a tensor that autograd takes for neither a leaf nor a view."""

    @staticmethod
    def forward(ctx: Any, x: torch.Tensor) -> torch.Tensor:
        return window_on(x.untyped_storage(), x, x.storage_offset(), x.shape, x.stride())

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> torch.Tensor:
        return gradient
