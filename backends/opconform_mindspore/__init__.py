"""MindSpore on the CPU: its own operators and `mindspore.vjp`, eagerly or compiled, with or without AKG."""

import contextlib
import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, ops

from opconform import (
    Compiled,
    EagerBackend,
    HarnessError,
    Precision,
    Program,
    Unsupported,
    dtypes,
    gather_tables,
    raised_in,
)
from opconform.conventions import memory_range
from opconform.dtypes import Array
from opconform_mindspore.graphs import InScratchFolder, traced

_VIEWS = ("Expand", "Flatten", "Reshape", "Split", "Squeeze", "Transpose", "Unsqueeze")
_NO_BFLOAT16 = "it cannot exchange bfloat16 with NumPy 2"
_NO_KERNEL = re.compile(
    r"Select CPU operator.*|The kernel \w+ unregistered|Unsupported op .*|.*'s bprop not defined"
    r"|.*(must be a type of|the type of input must be in).*"
)


class MindSporeBackend(EagerBackend):
    version = mindspore.__version__
    known_failures = Path(__file__).parent / "known"
    kernels = gather_tables(f"{__name__}.kernels", "KERNELS")
    in_place_kernels = gather_tables(f"{__name__}.kernels", "IN_PLACE")
    precision = Precision(flush_subnormals=True)  # its threads have the processor flush them

    def __init__(self, mode: str = "", akg: str = "false") -> None:
        """`mode` is eager by default, and graph with AKG, which works on graphs alone."""
        if akg.lower() not in ("true", "false"):
            raise ValueError(f"akg must be true or false, not {akg}")
        self._akg = akg.lower() == "true"
        modes = ("graph",) if self._akg else ("eager", "graph")
        if mode and mode.lower() not in modes:
            raise ValueError(f"with akg={akg}, mode must be {' or '.join(modes)}, not {mode}")
        self._eager = (mode.lower() or modes[0]) == "eager"
        self.aliasing = (*_VIEWS, *self.in_place_kernels) if self._eager else ()
        if self._akg:
            import decorator  # noqa: F401 (AKG needs it without saying so, and fails obscurely)
        _start()

    def compile(self, program: Program) -> Compiled:
        return InScratchFolder(super().compile(program), self._akg)

    def staged(self, graph: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
        return graph if self._eager else traced(graph)

    def tensor(self, array: Array) -> Tensor:
        if array.dtype == dtypes.NUMPY["bfloat16"]:
            raise Unsupported(_NO_BFLOAT16)
        if array.flags.c_contiguous:
            return Tensor.from_numpy(array)
        # from_numpy would make a dense copy, so take the whole stretch of memory and view that.
        strides = tuple(stride // array.itemsize for stride in array.strides)
        _, span = memory_range(0, array.shape, strides, 1)
        stretch = np.lib.stride_tricks.as_strided(array, (span,), (array.itemsize,))
        return ops.auto_generate.as_strided(Tensor.from_numpy(stretch), array.shape, strides, 0)

    def array(self, tensor: Tensor) -> Array:
        if tensor.dtype == mindspore.bfloat16:
            raise Unsupported(_NO_BFLOAT16)
        return tensor.asnumpy()

    def address(self, tensor: Tensor) -> tuple[int, int]:
        return memory_range(tensor.data_ptr(), tensor.shape, tensor.stride(), tensor.itemsize)

    def differentiate(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        outputs: list[Tensor] = []

        def sources(*varied: Tensor) -> Any:
            outputs[:] = forward(*varied)
            return outputs[0] if len(upstream) == 1 else tuple(outputs[: len(upstream)])

        _, pull_back = mindspore.vjp(sources, *primals)
        return outputs, pull_back(*upstream)

    def explain(self, error: Exception) -> Exception:
        if raised_in(error, "mindspore") or "C++ Call Stack" in str(error):
            limit = _NO_KERNEL.search(str(error))
            return Unsupported(limit[0]) if limit else error
        return HarnessError(f"{type(error).__name__}: {error}")


@functools.cache
def _start() -> None:
    mindspore.set_device("CPU")
    mindspore.runtime.launch_blocking()  # or one check's error surfaces in the next
    # Built against NumPy 1, it raises the first time that it looks for NumPy 2, whichever operator asks.
    with contextlib.suppress(SystemError):
        Tensor([0.0]) + 1
