"""PyTorch: its own operators and autograd."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from opconform import EagerBackend, HarnessError, Unsupported, dtypes
from opconform.dtypes import Array
from opconform_torch.kernels import IN_PLACE, KERNELS

# How torch words "there is no kernel for this", as against "this input is wrong".
_NO_KERNEL = ("not implemented for", "is not implemented", "Could not run 'aten::")


class TorchBackend(EagerBackend):
    version = torch.__version__
    known_failures = Path(__file__).parent / "known"
    kernels = KERNELS
    in_place_kernels = IN_PLACE

    def tensor(self, array: Array) -> torch.Tensor:
        if array.dtype == dtypes.NUMPY["bfloat16"]:
            return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
        return torch.from_numpy(array)

    def array(self, tensor: torch.Tensor) -> Array:
        if tensor.dtype == torch.bfloat16:
            return tensor.detach().view(torch.int16).numpy(force=True).view(dtypes.NUMPY["bfloat16"])
        return tensor.numpy(force=True)

    def address(self, tensor: torch.Tensor) -> tuple[int, int]:
        span = 1 + sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride()))
        return tensor.data_ptr(), tensor.data_ptr() + span * tensor.element_size()

    def differentiate(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        leaves = [primal.detach().requires_grad_() for primal in primals]
        outputs = forward(*leaves)
        pairs = [(y, g) for y, g in zip(outputs, upstream) if y.requires_grad]
        if not pairs:
            raise Unsupported("autograd does not reach the outputs")
        sources, seeds = zip(*pairs)
        return outputs, torch.autograd.grad(sources, leaves, seeds, materialize_grads=True)

    def explain(self, error: Exception) -> Exception:
        if isinstance(error, NotImplementedError) or any(text in str(error) for text in _NO_KERNEL):
            return Unsupported(str(error).splitlines()[0][:200])
        if isinstance(error, RuntimeError | IndexError | ValueError | AssertionError):
            return error
        return HarnessError(f"{type(error).__name__}: {error}")
