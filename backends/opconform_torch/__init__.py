"""PyTorch: its own operators and autograd."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from opconform import Compiled, EagerBackend, HarnessError, Program, Unsupported, dtypes
from opconform.conventions import memory_range
from opconform.dtypes import Array
from opconform_torch import gpus
from opconform_torch.arrays import array_of, host_tensor, moved, strided_copy, torch_dtype
from opconform_torch.generators import Generators
from opconform_torch.kernels import IN_PLACE, KERNELS
from opconform_torch.script import source

# How torch words "there is no kernel for this", as against "this input is wrong".
_NO_KERNEL = ("not implemented for", "is not implemented", "Could not run 'aten::")
_KEPT_ON_A_GPU = 256 << 20  # bytes, between checks


class TorchBackend(EagerBackend):
    version = torch.__version__
    known_failures = Path(__file__).parent / "known"
    takes_dynamic = True
    narrow_dtypes = (*dtypes.FLOAT8S, dtypes.EXPONENT)  # it has no kernels for the smaller ones
    max_order = 2
    kernels = KERNELS
    in_place_kernels = IN_PLACE

    def __init__(self, device: str = "cpu", tf32: str = "false") -> None:
        if tf32.lower() not in ("true", "false"):
            raise ValueError(f"tf32 must be true or false, not {tf32!r}")
        self.target, self.tf32 = torch.device(device.lower()), tf32.lower() == "true"
        if self.tf32 and self.target.type != "cuda":
            raise ValueError("tf32=true needs device=cuda")
        if self.target.type != "cpu":
            gpus.allow_only(self.tf32)  # here too, since `Kernels` never calls this adapter's `compile`
            try:
                torch.ones(1, device=self.target).cpu()
            except (AssertionError, RuntimeError) as error:
                raise ValueError(f"there is no device {device}: {error}") from None
            self.max_workers, self.hardware = 1, gpus.hardware_of(self.target)
            self.engine = f"torch:device={self.target}"
            self.device = torch.cuda.get_device_name(self.target) if self.target.type == "cuda" else device

    def compile(self, program: Program) -> Compiled:
        if self.target.type != "cpu":  # global settings, which a case's own options may have changed
            torch.set_default_device(self.target)
            gpus.allow_only(self.tf32)
        return super().compile(program)

    def release(self) -> None:
        if self.target.type == "cuda" and torch.cuda.memory_reserved(self.target) > _KEPT_ON_A_GPU:
            torch.cuda.empty_cache()

    def tensor(self, array: Array) -> torch.Tensor:
        return host_tensor(array) if self.target.type == "cpu" else moved(array, self.target)

    def array(self, tensor: torch.Tensor) -> Array:
        return array_of(tensor)

    def copy(self, tensor: torch.Tensor) -> torch.Tensor:
        return strided_copy(tensor)

    def cast(self, tensor: torch.Tensor, dtype: str) -> torch.Tensor:
        return tensor.to(torch_dtype(dtype))

    def address(self, tensor: torch.Tensor) -> tuple[int, int]:
        return memory_range(tensor.data_ptr(), tensor.shape, tensor.stride(), tensor.element_size())

    def differentiate(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        return _differentiated(forward, primals, upstream, twice=False)

    def differentiate_twice(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        return _differentiated(forward, primals, upstream, twice=True)

    def differentiate_within(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        outputs = forward(*primals)
        sources, seeds = _reached(outputs, upstream)
        return outputs, torch.autograd.grad(sources, primals, seeds, create_graph=True, allow_unused=True)

    def mark_generators(self) -> Callable[[], None]:
        return Generators().marked()

    def script(self, program: Program, literal: Callable[[Array], str]) -> str:
        return source(self, program, literal, str(self.target))

    def explain(self, error: Exception) -> Exception:
        if isinstance(error, NotImplementedError) or any(text in str(error) for text in _NO_KERNEL):
            return Unsupported(str(error).splitlines()[0][:200])
        if isinstance(error, RuntimeError | IndexError | ValueError | AssertionError):
            return error
        return HarnessError(f"{type(error).__name__}: {error}")


def _reached(outputs: Sequence[Any], upstream: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    pairs = [(y, g) for y, g in zip(outputs, upstream) if y.requires_grad]
    if not pairs:
        raise Unsupported("autograd does not reach the outputs")
    return zip(*pairs)


def _differentiated(
    forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any], twice: bool
) -> tuple[Sequence[Any], Sequence[Any]]:
    leaves = [primal.detach().requires_grad_() for primal in primals]
    outputs = forward(*leaves)
    sources, seeds = _reached(outputs, upstream)
    if twice:
        torch.autograd.grad(sources, leaves, [g.clone() for g in seeds], retain_graph=True, allow_unused=True)
    return outputs, torch.autograd.grad(sources, leaves, seeds, allow_unused=True)
