"""Running torch code so that its result owes nothing to torch's kernels for narrower floats than float64."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

from opconform_torch.patching import without_compiler

_WIDER = {
    **dict.fromkeys((torch.float16, torch.bfloat16, torch.float32), torch.float64),
    torch.complex64: torch.complex128,
}
# What they give is a matter of the dtype itself.
_AS_THEY_ARE = ("nextafter", "nextafter_", "_to_copy", "copy_", "clone", "set_", "nan_to_num", "nan_to_num_")


def widened(value: Any) -> Any:
    """A tensor or a dtype; anything else stays."""
    if isinstance(value, torch.Tensor):
        return value.to(_WIDER.get(value.dtype, value.dtype))
    return _WIDER.get(value, value) if isinstance(value, torch.dtype) else value


class Mode(TorchDispatchMode):
    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or torch imports its compiler, which takes seconds

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        with without_compiler(), self:
            yield


class Widened(Mode):
    """Given float64, all stays float64, whatever the code casts to."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.is_view:
            return func(*args, **kwargs or {})
        wide_args, wide_kwargs = tree_map(widened, (args, kwargs or {}))
        if func._schema.is_mutable:
            return func(*args[:1], *wide_args[1:], **wide_kwargs)
        return tree_map(widened, func(*wide_args, **wide_kwargs))


class RoundedOnce(Mode):
    """Each operation is computed in float64, and then rounded to its own dtype."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, accurate = kwargs or {}, []
        operands = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
        if _computes(func) and any(x.dtype in _WIDER for x in operands):
            wide_args, wide_kwargs = tree_map(_widened_copy, (args, kwargs))
            with contextlib.suppress(RuntimeError):  # there is no such kernel
                accurate = tree_leaves(func(*wide_args, **wide_kwargs))
        returned = func(*args, **kwargs)
        for y, wide in zip(tree_leaves(returned), accurate):
            if isinstance(y, torch.Tensor) and y.dtype in _WIDER and y.layout == torch.strided:
                with contextlib.suppress(RuntimeError):  # it has notes for its backward pass, and no values
                    y.copy_(wide)
        return returned


def _widened_copy(value: Any) -> Any:
    return widened(value.clone() if isinstance(value, torch.Tensor) else value)


def _computes(func: Any) -> bool:
    is_special = {torch.Tag.inplace_view, torch.Tag.nondeterministic_seeded}.intersection(func.tags)
    return not (func.is_view or is_special or func.overloadpacket.__name__ in _AS_THEY_ARE)
