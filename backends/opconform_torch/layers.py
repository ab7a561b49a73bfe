"""A module's calls of its submodules: what each really got, and the module's own code between them."""

import contextlib
import functools
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch


def submodules(kernel: torch.nn.Module, reference: torch.nn.Module) -> dict[str, tuple[Any, Any]]:
    """The pairs of one name, the two themselves included.

    A wrapper around the kernel is looked through. What is compiled is not looked into, since its submodules
    are not the code that runs.
    """
    theirs, own = dict(reference.named_modules(remove_duplicate=False)), dict(_uncompiled(kernel, ""))
    if (
        own.keys() & theirs.keys() == {""}
        and len(inner := [x for name, x in own.items() if name and "." not in name]) == 1
    ):
        return submodules(inner[0], reference)
    return {name: (module, theirs[name]) for name, module in own.items() if name in theirs}


def _uncompiled(module: torch.nn.Module, name: str) -> Iterator[tuple[str, torch.nn.Module]]:
    if not isinstance(module, torch.jit.ScriptModule):  # which takes no hooks
        yield name, module
    if not (hasattr(module, "_orig_mod") or module._compiled_call_impl):
        for key, child in module.named_children():
            yield from _uncompiled(child, f"{name}.{key}" if name else key)


@contextlib.contextmanager
def hooked(
    modules: Mapping[str, torch.nn.Module],
    enter: Callable[[str, Any, Any], None],
    leave: Callable[[Any], None],
) -> Iterator[None]:
    """What a checkpoint computes again in the backward pass is passed over."""

    def before(name: str, module: Any, args: Any, kwargs: Any) -> None:
        if torch._C._current_autograd_node() is None:
            enter(name, args, kwargs)

    def after(module: Any, args: Any, output: Any) -> None:
        if torch._C._current_autograd_node() is None:
            leave(output)

    with contextlib.ExitStack() as hooks:
        for module, name in {module: name for name, module in reversed(list(modules.items()))}.items():
            hook = functools.partial(before, name)
            hooks.enter_context(module.register_forward_pre_hook(hook, prepend=True, with_kwargs=True))
            hooks.enter_context(module.register_forward_hook(after))
        yield


def on_gradient(tensor: torch.Tensor, receive: Callable[[torch.Tensor], None]) -> None:
    if tensor.requires_grad and not tensor.is_leaf:
        tensor.register_hook(
            lambda gradient: None if gradient is None else receive(gradient.detach().clone())
        )


class OwnCode(torch.nn.Module):
    """A module whose submodules of those names give what they are told to. What they get is a result."""

    def __init__(self, inner: torch.nn.Module, tensors_in: Callable[[Any], Sequence[torch.Tensor]]) -> None:
        super().__init__()
        self.inner, self._tensors_in = inner, tensors_in

    def forward(self, args: Any, kwargs: Any, gives: Mapping[str, Sequence[Any]]) -> Any:
        gets: dict[str, list[Any]] = {name: [] for name in gives}

        def stand_in(name: str, outputs: deque[Any], /, *own: Any, **named: Any) -> Any:
            gets[name] += (x.clone() for x in self._tensors_in((own, dict(sorted(named.items())))))
            return outputs.popleft()

        with contextlib.ExitStack() as undo:
            for name, outputs in gives.items():
                attributes = vars(self.inner.get_submodule(name))
                undo.callback(
                    attributes.update, {key: attributes[key] for key in attributes.keys() & {"forward"}}
                )
                undo.callback(attributes.pop, "forward")
                attributes["forward"] = functools.partial(stand_in, name, deque(outputs))
            return {"returned": self.inner(*args, **kwargs), "given to": gets}
