"""PaddlePaddle in dynamic mode: its own operators and `paddle.grad`."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from opconform import EagerBackend, HarnessError, Unsupported, dtypes, gather_tables, raised_in
from opconform.conventions import memory_range
from opconform.dtypes import Array

_BFLOAT16 = dtypes.NUMPY["bfloat16"]
_VIEWS = ("Flatten", "Reshape", "Slice", "Squeeze", "Transpose", "Unsqueeze")
# Errors from its C++ begin with their kind.
_FROM_CORE = re.compile(r"\([A-Z][A-Za-z]+\) ")
_NO_KERNEL = re.compile(r"kernel .* is not registered|\(Unimplemented\).*|value \S+ exceeds int32 range")


class PaddleBackend(EagerBackend):
    version = paddle.__version__
    known_failures = Path(__file__).parent / "known"
    kernels = gather_tables(f"{__name__}.kernels", "KERNELS")
    in_place_kernels = gather_tables(f"{__name__}.kernels", "IN_PLACE")
    aliasing = (*_VIEWS, *in_place_kernels, "FusedLinearParamGradAdd")

    def __init__(self, device: str = "cpu") -> None:
        paddle.set_device(device)  # raises if this build or machine lacks it
        self.device = device
        if device != "cpu":
            self.max_workers, self.takes_strides = 1, False

    def tensor(self, array: Array) -> paddle.Tensor:
        """By DLPack, which keeps the memory and strides, and does not take uint16 for bfloat16."""
        if array.dtype == _BFLOAT16:
            return self.tensor(array.view(np.int16)).view("bfloat16")
        shared = paddle.from_dlpack(array)
        return shared if self.device == "cpu" else shared.to(self.device)

    def array(self, tensor: paddle.Tensor) -> Array:
        return tensor.numpy().view(_BFLOAT16) if tensor.dtype == paddle.bfloat16 else tensor.numpy()

    def address(self, tensor: paddle.Tensor) -> tuple[int, int]:
        return memory_range(tensor.data_ptr(), tensor.shape, tensor.strides, tensor.element_size())

    def differentiate(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        for primal in primals:
            primal.stop_gradient = False
        outputs = forward(*primals)
        reached = [index for index in range(len(upstream)) if not outputs[index].stop_gradient]
        if not reached:
            raise Unsupported("it has no gradient for this")
        found = paddle.grad(
            [outputs[i] for i in reached], list(primals), [upstream[i] for i in reached], allow_unused=True
        )
        return outputs, [paddle.zeros_like(x) if g is None else g for x, g in zip(primals, found)]

    def explain(self, error: Exception) -> Exception:
        if limit := _NO_KERNEL.search(str(error)):
            return Unsupported(limit[0])
        miscalled = "positional argument" in str(error)  # its decorators make that look like its own error
        if (raised_in(error, "paddle") and not miscalled) or _FROM_CORE.search(str(error)):
            return error
        return HarnessError(f"{type(error).__name__}: {error}")
