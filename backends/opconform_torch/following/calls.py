"""What a followed function does that never becomes an ATen operation, or does so only in pieces."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import Any, Protocol

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import _disable_current_modes

from opconform import CannotFollow
from opconform_torch.following.flex import flex_attention
from opconform_torch.following.operation import Operation, users_line
from opconform_torch.patching import patched

_T = torch.Tensor
_AS_ARRAYS = (_T.numpy, _T.__array__, _T.__dlpack__, _T.tolist)
_HOOKS = (_T.register_hook, _T.register_post_accumulate_grad_hook)
_DIFFERENTIATING = (_T.backward, torch.autograd.backward, torch.autograd.grad)
_FOLLOWING = threading.local()


class Following(Protocol):
    def varies(self, tensor: torch.Tensor) -> bool: ...
    def cut_off(self, tensor: torch.Tensor) -> None: ...
    def expose(self, tensor: torch.Tensor) -> None: ...
    def as_it_leaves(self, tensor: torch.Tensor, in_python: bool) -> torch.Tensor: ...
    def assign(self, tensor: torch.Tensor, data: torch.Tensor) -> None: ...
    def hooked(self, line: str) -> None: ...
    def custom_function(self, operation: Operation) -> Any: ...


@contextlib.contextmanager
def unobserved() -> Iterator[None]:
    """For the follower's own use of torch."""
    with torch._C.DisableTorchFunction(), _disable_current_modes():
        yield


class Calls(TorchFunctionMode):
    def __init__(self, follower: Following) -> None:
        super().__init__()
        self._follower = follower

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        follower, kwargs = self._follower, kwargs or {}
        if func in _DIFFERENTIATING:
            raise CannotFollow(
                f"{users_line()}: it takes a gradient itself. Return the value, and its gradients are "
                "checked; or write the gradient out as a formula"
            )
        if func is torch.nn.functional.scaled_dot_product_attention:
            args, kwargs = _with_plain_mask(args, kwargs)
        elif getattr(func, "__name__", "") == "flex_attention":
            return flex_attention(*args, **kwargs)
        elif args and isinstance(args[0], _T) and (special := self._special(func, args, kwargs)):
            return special[0]
        if func in _AS_ARRAYS and not args[0].requires_grad:
            with unobserved():
                return func(follower.as_it_leaves(args[0], func is _T.tolist), *args[1:], **kwargs)
        return func(*args, **kwargs)

    def _special(self, func: Any, args: Any, kwargs: Any) -> list[Any]:
        """Its result in a list, if that is not torch's. Below autograd, no tensor knows of its gradient."""
        follower, x = self._follower, args[0]
        if func == _T.requires_grad.__get__:
            return [True] if follower.varies(x) else []
        if func is _T.tolist:
            with unobserved():
                return [follower.as_it_leaves(x, True).tolist()]
        if func in _HOOKS and follower.varies(x):
            follower.hooked(users_line())
            return [torch.utils.hooks.RemovableHandle(x._backward_hooks or torch.nn.Module()._backward_hooks)]
        if func is _T.retain_grad and follower.varies(x):
            return [None]
        if func is _T.requires_grad_ or func == _T.requires_grad.__set__:
            if not (args[1] if len(args) > 1 else kwargs.get("requires_grad", True)):
                follower.cut_off(x)
        elif func is _T.data_ptr or func == _T.__cuda_array_interface__.__get__:
            follower.expose(x)
        elif func == _T.data.__set__:
            follower.assign(x, args[1])
            return [None]
        return []

    @contextlib.contextmanager
    def everywhere(self) -> Iterator[None]:
        """With the calls that torch shows to no mode."""
        with contextlib.ExitStack() as stack:
            stack.callback(setattr, _FOLLOWING, "follower", getattr(_FOLLOWING, "follower", None))
            _FOLLOWING.follower = self._follower
            base = torch.autograd.function._SingleLevelFunction
            stack.enter_context(patched(base, "apply", lambda original: classmethod(_apply)))
            if bias := sys.modules.get("torch.nn.attention.bias"):
                stack.enter_context(patched(bias.CausalBias, "__new__", lambda original: _new_mask))
            with self:
                yield


def _apply(function: Any, *args: Any, **kwargs: Any) -> Any:
    apply = super(torch.autograd.function._SingleLevelFunction, function).apply
    follower = getattr(_FOLLOWING, "follower", None)
    if follower not in torch.utils._python_dispatch._get_current_dispatch_mode_stack():
        return apply(*args, **kwargs)
    assert follower
    if function.__name__ == "CheckpointFunction":  # its parameters are none of its operands
        return args[0](*args[2:])
    if function.__name__ == "BackwardHookFunction":
        raise CannotFollow(f"{users_line()}: a module has a backward hook; remove it from the reference")
    return follower.custom_function(Operation(function.__name__, apply, args, kwargs))


def _new_mask(kind: type, *args: Any, **kwargs: Any) -> torch.Tensor:
    """torch cannot make a subclass's instance under a mode."""
    with _disable_current_modes():
        return _T._make_subclass(kind, torch.empty(0))


def _with_plain_mask(args: Any, kwargs: Any) -> tuple[Any, Any]:
    """On a GPU, torch would hand `causal_lower_right` straight to one of its kernels."""

    def plain(x: Any) -> Any:
        return x._materialize(device) if type(x).__name__ == "CausalBias" else x

    device = (args[0] if args else kwargs["query"]).device
    return tuple(map(plain, args)), {name: plain(x) for name, x in kwargs.items()}
