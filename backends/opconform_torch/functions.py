"""What the harness needs of torch, to follow and call users' code. It finds this by its entry point."""

import contextlib
import inspect
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import torch

from opconform.dtypes import Array
from opconform_torch import gpus
from opconform_torch.allocation import allocating_by as allocating_by
from opconform_torch.allocation import spoil_free_memory as spoil_free_memory
from opconform_torch.arrays import array_of, host_tensor, on_device, window_on
from opconform_torch.arrays import as_complex as as_complex
from opconform_torch.arrays import as_real as as_real
from opconform_torch.comparisons import assert_close as assert_close
from opconform_torch.comparisons import telling_of_allclose as telling_of_allclose
from opconform_torch.comparisons import unobserved_array as unobserved_array
from opconform_torch.differentiating import gradients as gradients
from opconform_torch.differentiating import hides_leaves as hides_leaves
from opconform_torch.differentiating import leaves_reached as leaves_reached
from opconform_torch.differentiating import second_gradients as second_gradients
from opconform_torch.engine import TorchEngine as TorchEngine
from opconform_torch.following.follower import Follower as Follower
from opconform_torch.following.outside import followed as followed
from opconform_torch.following.widening import RoundedOnce as RoundedOnce
from opconform_torch.generators import Generators as Generators
from opconform_torch.layers import OwnCode as OwnCode
from opconform_torch.layers import hooked as hooked
from opconform_torch.layers import on_gradient as on_gradient
from opconform_torch.layers import submodules as submodules
from opconform_torch.objects import as_argument as as_argument
from opconform_torch.objects import copies as copies
from opconform_torch.objects import has_values as has_values
from opconform_torch.objects import is_machinery as is_machinery
from opconform_torch.objects import is_module as is_module
from opconform_torch.objects import is_parameter as is_parameter
from opconform_torch.objects import is_tensor as is_tensor
from opconform_torch.objects import module_parts as module_parts
from opconform_torch.objects import namespaces as namespaces
from opconform_torch.objects import overlaps as overlaps
from opconform_torch.objects import tensor_parts as tensor_parts
from opconform_torch.objects import undoing as undoing
from opconform_torch.watching.mode import Watcher as Watcher

_ASIDE = threading.local()
VERSION = str(torch.__version__)
is_inferring, inferring = torch.is_inference_mode_enabled, torch.inference_mode
is_recording, manual_seed = torch.is_grad_enabled, torch.manual_seed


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


def shape_of(tensor: torch.Tensor) -> tuple[int, ...]:
    """That of its `array`."""
    return (*tensor.shape, 2) if tensor.is_complex() else tuple(tensor.shape)


def wants_gradient(tensor: Any) -> bool:
    return isinstance(tensor, torch.Tensor) and bool(tensor.requires_grad)


def device_of(tensor: torch.Tensor) -> str:
    return str(tensor.device)


def moved_to(tensor: torch.Tensor, device: str) -> torch.Tensor:
    return tensor.detach().to(device).requires_grad_(tensor.requires_grad)


def require_device(device: str) -> None:
    try:
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ValueError(str(error).partition("\n")[0]) from error


def hardware_of(tensor: torch.Tensor) -> str | None:
    return gpus.hardware_of(tensor.device)


def parameters(function: Any) -> dict[str, torch.Tensor]:
    """With the buffers, of a module."""
    if not is_module(function):
        return {}
    return {**dict(function.named_parameters()), **dict(function.named_buffers())}


def with_parameters(module: torch.nn.Module, others: Mapping[str, torch.Tensor]) -> Callable[..., Any]:
    return lambda *args, **kwargs: torch.func.functional_call(module, dict(others), args, kwargs)


def signature_source(function: Any) -> Any:
    """Whatever names the arguments of `function`."""
    return function.forward if is_module(function) else function


def defined_at(function: Any) -> str:
    source = signature_source(function)
    code = getattr(inspect.unwrap(getattr(source, "func", source)), "__code__", None)
    return (
        f"{code.co_filename}:{code.co_firstlineno}" if code else getattr(source, "__name__", "the reference")
    )


def apart(tensor: torch.Tensor) -> torch.Tensor:
    """A copy that shares memory with nothing."""
    return tensor.detach().resolve_conj().resolve_neg().clone()


def with_values(tensor: torch.Tensor, values: Array) -> torch.Tensor:
    """An argument like this one, of any shape."""
    leaf = on_device(host_tensor(values), tensor.device).requires_grad_(tensor.requires_grad)
    with torch.enable_grad():
        return leaf if tensor.is_leaf else leaf.clone()


def window(buffer: torch.Tensor, place: Any) -> torch.Tensor:
    """`place` has a shape, strides and an offset."""
    return window_on(buffer.untyped_storage(), buffer, place.offset, place.shape, place.strides)


def overwrite(tensor: torch.Tensor, values: Array) -> None:
    """Without a trace in autograd's count of versions. An axis of stride 0 takes its first values."""
    once = tuple(slice(None) if stride else slice(1) for stride in tensor.stride())
    new = host_tensor(values.copy())
    with torch.inference_mode(tensor.is_inference()):
        tensor.data[once] = (as_complex(new) if tensor.is_complex() else new)[once]


def stand_aside() -> None:
    """For a thread that works beside a live program, whose casts under autocast must stay cached."""
    _ASIDE.is_on = True
    torch.autocast_increment_nesting()  # or leaving any autocast block would clear them


@contextlib.contextmanager
def calling(with_gradients: bool) -> Iterator[None]:
    """autocast would keep its casts of the weights, with this call's graph, for the next call."""
    clear = (lambda: None) if getattr(_ASIDE, "is_on", False) else torch.clear_autocast_cache
    clear()
    try:
        with torch.set_grad_enabled(with_gradients and not is_inferring()):
            yield
    finally:
        clear()
