"""What `assert_conforms` and `traced` need of torch. The harness finds this module by its entry point."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from unittest import mock

import torch

from opconform import dtypes
from opconform.dtypes import Array
from opconform_torch.arrays import array_of, host_tensor, on_device, strided_copy
from opconform_torch.arrays import as_complex as as_complex
from opconform_torch.arrays import as_real as as_real
from opconform_torch.following.follower import Follower as Follower

VERSION = str(torch.__version__)
with_gradients = torch.set_grad_enabled


def is_tensor(value: Any) -> bool:
    return isinstance(value, torch.Tensor)


def array(tensor: torch.Tensor) -> Array:
    """A complex number as a pair along a last axis. It may share the tensor's memory."""
    return array_of(as_real(tensor.detach().to_dense()))


def tensor(values: Array, like: torch.Tensor | None = None) -> torch.Tensor:
    """On the memory of `values` if that can be, and of the same kind and on the same device as `like`."""
    host = host_tensor(values)
    if like is None:
        return host
    return on_device(as_complex(host) if like.is_complex() else host, like.device)


def is_complex(tensor: torch.Tensor) -> bool:
    return bool(tensor.is_complex())


def wants_gradient(tensor: Any) -> bool:
    return is_tensor(tensor) and bool(tensor.requires_grad)


def device_of(tensor: torch.Tensor) -> str:
    return str(tensor.device)


def parameters(function: Any) -> dict[str, torch.Tensor]:
    """With the buffers, of a module or of its method."""
    module = getattr(function, "__self__", function)
    if not isinstance(module, torch.nn.Module):
        return {}
    return {**dict(module.named_parameters()), **dict(module.named_buffers())}


def with_parameters(module: torch.nn.Module, others: Mapping[str, torch.Tensor]) -> Callable[..., Any]:
    return lambda *args, **kwargs: torch.func.functional_call(module, dict(others), args, kwargs)


def signature_source(function: Any) -> Any:
    """Whatever names the arguments of `function`."""
    return function.forward if isinstance(function, torch.nn.Module) else function


def apart(tensor: torch.Tensor) -> torch.Tensor:
    """A copy that shares memory with nothing."""
    return _standing_for(tensor, tensor.detach().resolve_conj().resolve_neg().clone())


def with_values(tensor: torch.Tensor, values: Array) -> torch.Tensor:
    """An argument like this one, of any shape."""
    leaf = on_device(host_tensor(values), tensor.device).requires_grad_(tensor.requires_grad)
    return leaf if tensor.is_leaf else leaf.clone()


def copies(tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """With the same strides and offsets, sharing memory with each other as these do."""
    storages: dict[int, torch.UntypedStorage] = {}
    copied = {}
    for name, x in tensors.items():
        x, storage = x.resolve_conj().resolve_neg(), x.resolve_conj().resolve_neg().untyped_storage()
        if (own := storages.get(storage._cdata)) is None or x is not tensors[name]:
            own = storages[storage._cdata] = storage.clone()
        empty = torch.empty(0, dtype=x.dtype, device=x.device)
        copied[name] = empty.set_(own, x.storage_offset(), x.shape, x.stride())
    return copied


def window(buffer: torch.Tensor, place: Any) -> torch.Tensor:
    """`place` has a shape, strides and an offset. To autograd the result is no view."""
    empty = torch.tensor([], dtype=buffer.dtype, device=buffer.device)
    return empty.set_(buffer.untyped_storage(), place.offset, place.shape, place.strides)


@contextlib.contextmanager
def allocating_by(allocate: Callable[[torch.Tensor, bool], torch.Tensor]) -> Iterator[None]:
    """`allocate(like, is_zero)` replaces the plain tensors that Python code asks for, in any thread."""
    busy: list[bool] = []

    def replacing(function: Any, is_zero: bool) -> Any:
        @functools.wraps(function)
        def replaced(*args: Any, **kwargs: Any) -> torch.Tensor:
            x = function(*args, **kwargs)
            is_plain = (
                type(x) is torch.Tensor and x.layout == torch.strided and not (x.is_meta or x.requires_grad)
            )
            if (
                torch.compiler.is_compiling()
                or busy
                or "out" in kwargs
                or not is_plain
                or not x.is_contiguous()
            ):
                return x
            busy.append(True)
            try:
                return allocate(x, is_zero) if str(x.dtype).removeprefix("torch.") in dtypes.NUMPY else x
            finally:
                busy.pop()

        return replaced

    with contextlib.ExitStack() as patches:
        for word in ("empty", "zeros"):
            for owner, name in ((torch, word), (torch, f"{word}_like"), (torch.Tensor, f"new_{word}")):
                patches.enter_context(
                    mock.patch.object(owner, name, replacing(getattr(owner, name), word == "zeros"))
                )
        yield


def as_argument(copy: torch.Tensor, original: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """`copy` as the kernel gets it, and the leaf that its gradient arrives at.

    They differ where `original` is no leaf, since a kernel may then update it in place.
    """
    leaf = _standing_for(original, copy)
    return leaf if original.is_leaf else strided_copy(leaf), leaf


def _standing_for(original: torch.Tensor, copy: torch.Tensor) -> torch.Tensor:
    if isinstance(original, torch.nn.Parameter):
        copy = torch.nn.Parameter(copy, original.requires_grad)
    copy.requires_grad_(original.requires_grad)
    if original.is_leaf and original.grad is not None:
        copy.grad = original.grad.clone()
    return copy


def overwrite(tensor: torch.Tensor, values: Array) -> None:
    """Without a trace in autograd's count of versions. An axis of stride 0 takes its first values."""
    once = tuple(slice(None) if stride else slice(1) for stride in tensor.stride())
    new = host_tensor(values.copy())
    tensor.data[once] = (as_complex(new) if tensor.is_complex() else new)[once]


def gradients(
    outputs: Sequence[torch.Tensor],
    upstream: Sequence[torch.Tensor],
    leaves: Sequence[torch.Tensor],
    keep: bool = False,
    differentiable: bool = False,
) -> list[torch.Tensor | None]:
    """With `keep`, the graph stays for another pass."""
    pairs = [(y, g) for y, g in zip(outputs, upstream) if y.requires_grad]
    wanted = [leaf for leaf in leaves if leaf.requires_grad]
    if not pairs or not wanted:
        return [None] * len(leaves)
    sources, seeds = zip(*pairs)
    found = iter(
        torch.autograd.grad(
            sources, wanted, seeds, retain_graph=keep, create_graph=differentiable, allow_unused=True
        )
    )
    return [next(found) if leaf.requires_grad else None for leaf in leaves]


def second_gradients(
    outputs: Sequence[torch.Tensor],
    upstream: Sequence[torch.Tensor],
    leaves: Sequence[torch.Tensor],
    again: Sequence[torch.Tensor],
) -> tuple[list[torch.Tensor | None], list[torch.Tensor]]:
    """The gradients, and under the upstream gradients `again` theirs by `leaves` and then by `upstream`."""
    varied = [*leaves, *(g.detach().requires_grad_() for g in upstream)]
    first = gradients(outputs, varied[len(leaves) :], leaves, keep=True, differentiable=True)
    pairs = [(g, seed) for g, seed in zip(first, again) if g is not None]
    second = gradients([g for g, _ in pairs], [seed for _, seed in pairs], varied)
    return first, [torch.zeros_like(x) if g is None else g for x, g in zip(varied, second)]


def reaches(outputs: Sequence[torch.Tensor], leaf: torch.Tensor) -> bool:
    """Whether autograd has a path from any of `outputs` to `leaf`, whatever it then passes along it."""
    waiting, seen = [y.grad_fn for y in outputs if y.grad_fn], set[Any]()
    while waiting:
        if getattr(step := waiting.pop(), "variable", None) is leaf:
            return True
        following = {each for each, _ in step.next_functions if each} - seen
        seen |= following
        waiting += following
    return False
